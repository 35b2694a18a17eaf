; A short loop unrolls unless it says [loop], a long one only if it says [unroll],
; and a [branch] does not become a select.
; RUN: dxopt %s -dxil-optimize -S | FileCheck %s
; CHECK-LABEL: @short(
; CHECK-COUNT-3: call void @use
; CHECK-NEXT: ret void
define void @short() {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %body, label %done
done:
  ret void
}
; CHECK-LABEL: @loop(
; CHECK: phi i32
define void @loop() {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %body, label %done, !llvm.loop !0
done:
  ret void
}
; CHECK-LABEL: @long(
; CHECK: phi i32
define void @long() {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 200
  br i1 %more, label %body, label %done
done:
  ret void
}
; CHECK-LABEL: @unroll(
; CHECK-NOT: phi
; CHECK: call void @use(i32 199)
define void @unroll() {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 200
  br i1 %more, label %body, label %done, !llvm.loop !2
done:
  ret void
}
; CHECK-LABEL: @plain(
; CHECK-NEXT: entry:
; CHECK-NEXT: select
define i32 @plain(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %done
then:
  br label %done
done:
  %r = phi i32 [ 7, %then ], [ %x, %entry ]
  ret i32 %r
}
; CHECK-LABEL: @branch(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c, {{.*}} !dx.controlflow.hints
define i32 @branch(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %done, !dx.controlflow.hints !4
then:
  br label %done
done:
  %r = phi i32 [ 7, %then ], [ %x, %entry ]
  ret i32 %r
}
declare void @use(i32) nounwind
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.full"}
!4 = distinct !{!4, !"dx.controlflow.hints", i32 1}
