; A matrix that only feeds itself goes, with its type.
; RUN: %{shader} | dxopt - -dxil-lower-matrix-handles -S | FileCheck %s --implicit-check-not=Matrix --implicit-check-not=dx.targetTypes
; CHECK: define void @main
define void @main() {
entry:
  %id = call i32 @dx.op.groupId.i32(i32 94, i32 0)
  %flag = icmp eq i32 %id, 0
  %a.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %a = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %a.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 0, i8 1 })
  %b.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %b = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %b.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 1, i8 1 })
  %c.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %c = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %c.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  call void @dx.op.fillMatrix.i32(i32 0, %dx.types.MatrixRef %a, i32 1)
  call void @dx.op.fillMatrix.i32(i32 0, %dx.types.MatrixRef %b, i32 2)
  br label %loop
loop:
  call void @dx.op.matrixOp(i32 1, %dx.types.MatrixRef %a, %dx.types.MatrixRef %b, %dx.types.MatrixRef %c)
  br i1 %flag, label %loop, label %done
done:
  ret void
}
