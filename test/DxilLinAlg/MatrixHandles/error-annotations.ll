; A matrix needs an annotation, and all of them must agree.
; RUN: %{shader} | not dxopt - -dxil-late 2>&1 | FileCheck %s
; CHECK: in @main: the annotations of one matrix disagree: Matrix<F16, 8, 8, Accumulator, Wave> here, but Matrix<F32, 8, 8, Accumulator, Wave> before
; CHECK-NEXT: note: the other is %a = call
; CHECK: note: at %b = call
; CHECK: in @main: the annotation gives no valid type
; CHECK: in @main: a matrix has no annotateMatrix
define void @main() {
entry:
  %a.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %a = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %a.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  %b = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %a.ref, %dx.types.MatrixProperties { i8 10, i32 8, i32 8, i8 2, i8 1 })
  %snorm.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %snorm = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %snorm.ref, %dx.types.MatrixProperties { i8 13, i32 8, i32 8, i8 2, i8 1 })
  %bare = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  call void @dx.op.fillMatrix.i32(i32 0, %dx.types.MatrixRef %bare, i32 1)
  ret void
}
