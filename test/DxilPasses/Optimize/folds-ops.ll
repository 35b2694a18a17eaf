; RUN: dxopt %s -dxil-optimize -S | FileCheck %s
; CHECK: @reals(float 3.000000e+00, float 1.000000e+00, float 2.000000e+00, float 1.100000e+01, float 0x7FF0000000000000)
; CHECK: @integers(i32 27, i32 -1, i32 -2, i32 -1)
; CHECK: %precise = call float @dx.op.tertiary.f32(i32 46, float 0.000000e+00, float %finite, float %x), !dx.precise
; CHECK: %denormal = call float @dx.op.unary.f32(i32 6,
; CHECK: @reals(float %x, float %precise, float %denormal, float %x, float %x)
define void @main(float %x, i32 %i) {
  %root = call float @dx.op.unary.f32(i32 24, float 9.0)
  %clamped = call float @dx.op.unary.f32(i32 7, float %root)
  %even = call float @dx.op.unary.f32(i32 26, float 2.5)
  %dot = call float @dx.op.dot2.f32(i32 54, float 1.0, float 2.0, float 3.0, float 4.0)
  %infinite = fdiv fast float %clamped, 0.0
  %still = fadd fast float %infinite, 1.0
  call void @reals(float %root, float %clamped, float %even, float %dot, float %still)
  %high = call i32 @dx.op.unaryBits.i32(i32 33, i32 16)
  %none = call i32 @dx.op.unaryBits.i32(i32 32, i32 0)
  %field = call i32 @dx.op.tertiary.i32(i32 51, i32 4, i32 4, i32 224)
  %byzero = udiv i32 %i, 0
  call void @integers(i32 %high, i32 %none, i32 %field, i32 %byzero)
  %finite = uitofp i32 %i to float
  %mad = call float @dx.op.tertiary.f32(i32 46, float 0.0, float %finite, float %x)
  %precise = call float @dx.op.tertiary.f32(i32 46, float 0.0, float %finite, float %x), !dx.precise !0
  %denormal = call float @dx.op.unary.f32(i32 6, float 0x36A0000000000000)
  %picked = call float @dx.op.dot2.f32(i32 54, float %finite, float %x, float 0.0, float 1.0)
  call void @reals(float %mad, float %precise, float %denormal, float %picked, float %x)
  ret void
}
declare void @reals(float, float, float, float, float)
declare void @integers(i32, i32, i32, i32)
declare float @dx.op.unary.f32(i32, float)
declare float @dx.op.tertiary.f32(i32, float, float, float)
declare float @dx.op.dot2.f32(i32, float, float, float, float)
declare i32 @dx.op.unaryBits.i32(i32, i32)
declare i32 @dx.op.tertiary.i32(i32, i32, i32, i32)
!0 = !{i32 1}
