; A store to the payload stays if only an exit by AcceptHitAndEndSearch sees it.
; RUN: dxopt %s -dse -S | FileCheck %s
; RUN: dxopt %s -passes='default<O2>' -S | FileCheck %s
; CHECK: define void @any_hit(float* noalias nocapture
; CHECK: store float 1.0
; CHECK: call void @dx.op.acceptHitAndEndSearch(

define void @any_hit(float* noalias nocapture %payload, i1 %accept) nounwind {
  store float 1.0, float* %payload
  br i1 %accept, label %end, label %go_on
end:
  call void @dx.op.acceptHitAndEndSearch(i32 156)
  unreachable
go_on:
  store float 2.0, float* %payload
  ret void
}

declare void @dx.op.acceptHitAndEndSearch(i32)
