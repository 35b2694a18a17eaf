; A choice between two matrices cannot be traced.
; RUN: %{shader} | not dxopt - -dxil-late 2>&1 | FileCheck %s
; CHECK: error: <stdin>: in @main: a matrix cannot be traced to exactly one createMatrix
; CHECK-NEXT: note: it passes through %m = select
; CHECK-NEXT: note: it may come from %a.ref = call
; CHECK-NEXT: note: it may come from %b.ref = call
; CHECK: note: at call void @dx.op.fillMatrix.i32
; CHECK-NOT: error
define void @main() {
entry:
  %id = call i32 @dx.op.groupId.i32(i32 94, i32 0)
  %flag = icmp eq i32 %id, 0
  %a.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %a = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %a.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  %b.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %b = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %b.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  %m = select i1 %flag, %dx.types.MatrixRef %a, %dx.types.MatrixRef %b
  call void @dx.op.fillMatrix.i32(i32 0, %dx.types.MatrixRef %m, i32 1)
  ret void
}
