; The write goes to the buffer that @next named before 3 was stored.
; RUN: dxopt %s -dxil-legalize -S | FileCheck %s
; CHECK:      %index = load i32, i32 addrspace(3)* @next
; CHECK-NEXT: store i32 3,
; CHECK-NOT:  load
; CHECK:      %[[INDEX:.*]] = phi i32 [ %index, %take ],
; CHECK-NEXT: @dx.op.createHandle(i32 57, i8 1, i32 0, i32 %[[INDEX]], i1 true)
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%struct.RWByteAddressBuffer = type { i32 }

@next = addrspace(3) global i32 undef, align 4

define void @main() {
entry:
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  store i32 %id, i32 addrspace(3)* @next, align 4
  %active = icmp ult i32 %id, 2
  br i1 %active, label %take, label %join

take:
  %index = load i32, i32 addrspace(3)* @next, align 4
  %taken = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 %index, i1 true)
  store i32 3, i32 addrspace(3)* @next, align 4
  br label %join

join:
  %buffer = phi %dx.types.Handle [ %taken, %take ], [ undef, %entry ]
  br i1 %active, label %write, label %done

write:
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %buffer, i32 0, i32 undef, i32 77, i32 undef, i32 undef, i32 undef, i8 1)
  br label %done

done:
  ret void
}

declare i32 @dx.op.threadId.i32(i32, i32) #0
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) #1
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8) #2

attributes #0 = { nounwind readnone }
attributes #1 = { nounwind readonly }
attributes #2 = { nounwind }

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.resources = !{!3}
!dx.entryPoints = !{!6}

!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{null, !4, null, null}
!4 = !{!5}
!5 = !{i32 0, [4 x %struct.RWByteAddressBuffer]* undef, !"Queues", i32 0, i32 0, i32 4, i32 11, i1 false, i1 false, i1 false, null}
!6 = !{void ()* @main, !"main", null, !3, !7}
!7 = !{i32 0, i64 16, i32 4, !8}
!8 = !{i32 1, i32 1, i32 1}
