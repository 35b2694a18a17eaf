; A slot needs no creation if it is given an outer product before any use.
; RUN: %{shader} | dxopt - -dxil-create-matrix-handles -S | FileCheck %s --implicit-check-not='= call %dx.types.MatrixRef @dx.op.createMatrix'
; CHECK: %[[NEW:.+]] = call %dx.types.MatrixRef @dx.op.createMatrix
; CHECK-NEXT: store %dx.types.MatrixRef %[[NEW]], %dx.types.MatrixRef* %used
define void @main() {
entry:
  %given = alloca %dx.types.MatrixRef
  %used = alloca %dx.types.MatrixRef
  %early = load %dx.types.MatrixRef, %dx.types.MatrixRef* %used
  %outer = call %dx.types.MatrixRef @dx.op.matrixOuterProduct.v4f32.v4f32(i32 0, i32 11, i32 4, i32 4, i32 0, <4 x float> zeroinitializer, <4 x float> zeroinitializer)
  store %dx.types.MatrixRef %outer, %dx.types.MatrixRef* %given
  store %dx.types.MatrixRef %outer, %dx.types.MatrixRef* %used
  %late = load %dx.types.MatrixRef, %dx.types.MatrixRef* %given
  ret void
}
