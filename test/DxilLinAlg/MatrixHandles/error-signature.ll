; An op is known by its name, so its operands are checked.
; RUN: %{shader} | not dxopt - -dxil-late 2>&1 | FileCheck %s
; CHECK: in @main: the operands or the result do not suit this op
declare void @dx.op.fillMatrix.f32(i32, float)

define void @main() {
entry:
  call void @dx.op.fillMatrix.f32(i32 0, float 1.0)
  ret void
}
