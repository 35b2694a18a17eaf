; A wave op or a derivative stays in its branch; plain math of the same class moves.
; RUN: dxopt %s -passes='gvn,simplifycfg<hoist-common-insts>' -S | FileCheck %s
; CHECK-LABEL: @wave
; CHECK-COUNT-2: call float @dx.op.waveActiveOp.f32(
; CHECK-LABEL: @derivative
; CHECK-COUNT-2: call float @dx.op.unary.f32(i32 83,
; CHECK: call float @dx.op.unary.f32(i32 13,
; CHECK-NOT: call float @dx.op.unary.f32(
; CHECK-NOT: convergent
define float @wave(i1 %c, float %x) {
  br i1 %c, label %a, label %b
a:
  %p = call float @dx.op.waveActiveOp.f32(i32 119, float %x, i8 0, i8 0)
  %n = fadd float %p, 1.0
  ret float %n
b:
  %q = call float @dx.op.waveActiveOp.f32(i32 119, float %x, i8 0, i8 0)
  ret float %q
}
define float @derivative(i1 %c, float %x) {
  %d = call float @dx.op.unary.f32(i32 83, float %x)
  br i1 %c, label %a, label %b
a:
  %e = call float @dx.op.unary.f32(i32 83, float %x)
  %s = call float @dx.op.unary.f32(i32 13, float %e)
  %t = call float @dx.op.unary.f32(i32 13, float %e)
  %n = fadd float %s, %t
  ret float %n
b:
  ret float %d
}
declare float @dx.op.waveActiveOp.f32(i32, float, i8, i8)
declare float @dx.op.unary.f32(i32, float)
