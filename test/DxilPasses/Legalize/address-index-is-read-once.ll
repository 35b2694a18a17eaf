; The write goes to the slot that @top named before 0 was stored.
; RUN: dxopt %s -dxil-legalize -S | FileCheck %s
; CHECK:      %index = load i32, i32* @top
; CHECK-NEXT: store i32 0,
; CHECK-NOT:  load
; CHECK:      %[[INDEX:.*]] = phi i32 [ %index, %take ],
; CHECK-NEXT: @slots, i32 0, i32 %[[INDEX]]
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

@top = internal global i32 5, align 4
@slots = addrspace(3) global [8 x i32] undef, align 4

define void @main() {
entry:
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %active = icmp eq i32 %id, 0
  br i1 %active, label %take, label %join

take:
  %index = load i32, i32* @top, align 4
  %taken = getelementptr [8 x i32], [8 x i32] addrspace(3)* @slots, i32 0, i32 %index
  store i32 0, i32* @top, align 4
  br label %join

join:
  %slot = phi i32 addrspace(3)* [ %taken, %take ], [ undef, %entry ]
  br i1 %active, label %write, label %done

write:
  store i32 77, i32 addrspace(3)* %slot, align 4
  br label %done

done:
  ret void
}

declare i32 @dx.op.threadId.i32(i32, i32) #0

attributes #0 = { nounwind readnone }

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !4}
!4 = !{i32 4, !5}
!5 = !{i32 1, i32 1, i32 1}
