; DXC sinks an argument to the call of a function that it cannot see. If that
; takes a derivative, the whole quad must compute the argument.
; RUN: dxopt %s --emit=container -o=%t.dxil
; RUN: dxlink -T ps_6_0 -E main %t.dxil -Fo %t.out && dxopt -S %t.out | FileCheck %s
; RUN: dxlink -T ps_6_0 -E main %t.dxil -Od -Fo %t.out && dxopt -S %t.out | FileCheck %s
; CHECK:      %[[X:.*]] = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0,
; CHECK-NEXT: %[[U:.*]] = fmul fast float %[[X]], 3.0
; CHECK-NEXT: br i1
; CHECK:      @dx.op.unary.f32(i32 83, float %[[U]])
; CHECK-NEXT: fmul fast float %{{.*}}, 5.0
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
define float @slope(float %u) {
  %d = call float @dx.op.unary.f32(i32 83, float %u)
  ret float %d
}
define void @main() {
entry:
  %y = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 undef)
  %lit = fcmp fast ogt float %y, 0.0
  br i1 %lit, label %side, label %join
side:
  %x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)
  %u = fmul fast float %x, 3.0
  %d = call float @slope(float %u)
  %scaled = fmul fast float %d, 5.0
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %scaled)
  br label %join
join:
  ret void
}
declare float @dx.op.unary.f32(i32, float) nounwind readnone
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32) nounwind readnone
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) nounwind

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3, !11}

!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 8}
!2 = !{!"lib", i32 6, i32 6}
!3 = !{null, !"", null, null, null}
!4 = !{i32 0}
!5 = !{i32 0, !"V", i8 9, i8 0, !4, i8 2, i32 1, i8 2, i32 0, i8 0, null}
!6 = !{!5}
!7 = !{i32 0, !"SV_Target", i8 9, i8 16, !4, i8 0, i32 1, i8 1, i32 0, i8 0, null}
!8 = !{!7}
!9 = !{!6, !8, null}
!10 = !{i32 8, i32 0, i32 5, !4}
!11 = !{void ()* @main, !"main", !9, null, !10}
