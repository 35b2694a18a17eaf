; The path around the store divides by zero, and is taken all the same.
; RUN: dxopt %s -simplifycfg -S | FileCheck %s
; RUN: dxopt %s -dxil-optimize -simplifycfg -S | FileCheck %s
; RUN: dxopt %s -passes='default<O3>' -S | FileCheck %s
; CHECK: br i1 %inside
; CHECK: @dx.op.bufferStore.i32({{.*}}, i32 77,
; CHECK: phi i32 {{.*}}[ 0, %entry ]
; CHECK: udiv i32 1000,
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%struct.RWByteAddressBuffer = type { i32 }

define void @main() {
entry:
  %out = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %inside = icmp ult i32 %id, 9
  br i1 %inside, label %write, label %join

write:
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %out, i32 0, i32 undef, i32 77, i32 undef, i32 undef, i32 undef, i8 1)
  %next = add i32 %id, 1
  br label %join

join:
  %step = phi i32 [ %next, %write ], [ 0, %entry ]
  %share = udiv i32 1000, %step
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %out, i32 4, i32 undef, i32 %share, i32 undef, i32 undef, i32 undef, i8 1)
  ret void
}

declare i32 @dx.op.threadId.i32(i32, i32) nounwind readnone
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) nounwind readonly
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8) nounwind

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.resources = !{!5}
!dx.entryPoints = !{!8}

!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{i32 0, %struct.RWByteAddressBuffer* undef, !"Out", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!4 = !{!3}
!5 = !{null, !4, null, null}
!6 = !{i32 64, i32 1, i32 1}
!7 = !{i32 0, i64 16, i32 4, !6}
!8 = !{void ()* @main, !"main", null, !5, !7}
