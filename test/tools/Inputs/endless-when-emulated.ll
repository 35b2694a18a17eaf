; A library whose loop is seen to be endless only once emulation inlines it.
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

@count = addrspace(3) global i32 undef

define void @main() {
  call void @spin(i1 false)
  ret void
}

define internal void @spin(i1 %done) noinline {
  %waves = call i32 @dx.op.getGroupWaveCount(i32 -2147483646)
  %before = atomicrmw add i32 addrspace(3)* @count, i32 %waves seq_cst
  br label %loop
loop:
  call void @dx.op.barrier(i32 80, i32 9)
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

declare i32 @dx.op.getGroupWaveCount(i32) nounwind readnone
declare void @dx.op.barrier(i32, i32) noduplicate nounwind

!dx.version = !{!0}
!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2, !3}
!0 = !{i32 1, i32 10}
!1 = !{!"lib", i32 6, i32 10}
!2 = !{null, !"", null, null, null}
!3 = !{void ()* @main, !"main", null, null, !{i32 8, i32 5, i32 4, !{i32 32, i32 1, i32 1}}}
