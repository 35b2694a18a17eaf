; The math of a precise call is precise once the call is inlined.
; RUN: %{shader} | dxopt - -dxil-lower-matrix-handles -S | FileCheck %s
; CHECK-LABEL: define void @main
; CHECK: %square = fmul float
define internal float @squared(%dx.types.MatrixRef %m, float %x) {
  %square = fmul fast float %x, %x
  ret float %square
}

@kept = addrspace(3) global float undef

define void @main() {
entry:
  %a.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %a = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %a.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  %x = load float, float addrspace(3)* @kept
  %y = call float @squared(%dx.types.MatrixRef %a, float %x), !dx.precise !{i32 1}
  store float %y, float addrspace(3)* @kept
  ret void
}
