; An element picked at run time cannot be traced.
; RUN: %{shader} | not dxopt - -dxil-late 2>&1 | FileCheck %s
; CHECK: cannot be traced to exactly one createMatrix
; CHECK: note: index variables that hold matrices only with constants
define void @main() {
entry:
  %array = alloca [2 x %dx.types.MatrixRef]
  %id = call i32 @dx.op.groupId.i32(i32 94, i32 0)
  %flag = icmp eq i32 %id, 0
  %slot = getelementptr [2 x %dx.types.MatrixRef], [2 x %dx.types.MatrixRef]* %array, i32 0, i32 %id
  %m.ref = load %dx.types.MatrixRef, %dx.types.MatrixRef* %slot
  %m = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %m.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  call void @dx.op.fillMatrix.i32(i32 0, %dx.types.MatrixRef %m, i32 1)
  ret void
}
