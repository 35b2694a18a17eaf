; A wide integer of a library is gone from the shader.
; RUN: dxopt %s --emit=container -o=%t.dxil
; RUN: dxlink -T ps_6_0 -E main %t.dxil -Fo %t.out
; RUN: dxopt -S %t.out | FileCheck %s --implicit-check-not=i96 --implicit-check-not=alloca
; CHECK:      %[[Y:.*]] = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1,
; CHECK-NEXT: @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %[[Y]])
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
%struct.S = type { float, float, float }
define void @shiftInto(<3 x float> %v, %struct.S* %to) {
  %bits = bitcast <3 x float> %v to i96
  %moved = shl i96 %bits, 32
  %target = bitcast %struct.S* %to to i96*
  store i96 %moved, i96* %target, align 4
  ret void
}
define void @main() {
  %s = alloca %struct.S
  %y = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 undef)
  %v = insertelement <3 x float> zeroinitializer, float %y, i32 1
  call void @shiftInto(<3 x float> %v, %struct.S* %s)
  %last = getelementptr %struct.S, %struct.S* %s, i32 0, i32 2
  %r = load float, float* %last
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %r)
  ret void
}
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32) nounwind readnone
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) nounwind

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3, !11}

!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 8}
!2 = !{!"lib", i32 6, i32 15}
!3 = !{null, !"", null, null, null}
!4 = !{i32 0}
!5 = !{i32 0, !"V", i8 9, i8 0, !4, i8 2, i32 1, i8 2, i32 0, i8 0, null}
!6 = !{!5}
!7 = !{i32 0, !"SV_Target", i8 9, i8 16, !4, i8 0, i32 1, i8 1, i32 0, i8 0, null}
!8 = !{!7}
!9 = !{!6, !8, null}
!10 = !{i32 8, i32 0, i32 5, !4}
!11 = !{void ()* @main, !"main", !9, null, !10}
