; Every dx.op call is checked against the op table.
; RUN: %{shader} | not dxopt - -dxil-verify 2>&1 | FileCheck %s --implicit-check-not=error:
define void @main() {
  %variable = call i32 @dx.op.waveGetLaneCount(i32 112)
; CHECK: error: {{.*}}the opcode of a dx.op call must be a constant
  %a = call float @dx.op.unary.f32(i32 %variable, float 1.0)
; CHECK: error: {{.*}}no op has the opcode 9999
  %b = call float @dx.op.unary.f32(i32 9999, float 1.0)
; CHECK: error: {{.*}}opcode 35 is FMax, which is a call of @dx.op.binary
  %c = call float @dx.op.unary.f32(i32 35, float 1.0)
; CHECK: error: {{.*}}Cos has no overload for f64
  %d = call double @dx.op.unary.f64(i32 12, double 1.0)
  %e = call double @dx.op.unary.f64(i32 6, double 1.0)
; CHECK: error: {{.*}}Discard is not allowed in the stage compute
  call void @dx.op.discard(i32 82, i1 true)
; CHECK: error: {{.*}}drivers do not take LinAlg's handle form
  %f = call i32 @dx.op.matrixQueryAccumulatorLayout(i32 0)
  ret void
}

declare float @dx.op.unary.f32(i32, float)
declare double @dx.op.unary.f64(i32, double)
declare void @dx.op.discard(i32, i1)
declare i32 @dx.op.matrixQueryAccumulatorLayout(i32)
