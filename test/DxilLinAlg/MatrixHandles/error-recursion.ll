; A function that takes a handle must be inlined.
; RUN: %{shader} | not dxopt - -dxil-late 2>&1 | FileCheck %s
; CHECK: @again must be inlined, but it leads to recursion
define internal void @again(%dx.types.MatrixRef %m) {
  call void @again(%dx.types.MatrixRef %m)
  ret void
}

define void @main() {
entry:
  %a.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %a = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %a.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  call void @again(%dx.types.MatrixRef %a)
  ret void
}
