; Shader model 6.9's dot, any and all of constants.
; RUN: dxopt %s -dxil-optimize -S | FileCheck %s
; CHECK: @main(
; CHECK-NEXT: %precise = call
; CHECK-NEXT: @use(float 3.2{{0*}}e+01, float %precise, i32 7, i32 2)
define void @main() {
  %dot = call float @dx.op.dot.v3f32(i32 311, <3 x float> <float 1.0, float 2.0, float 3.0>, <3 x float> <float 4.0, float 5.0, float 6.0>)
  %precise = call float @dx.op.dot.v3f32(i32 311, <3 x float> <float 1.0, float 2.0, float 3.0>, <3 x float> <float 4.0, float 5.0, float 6.0>), !dx.precise !0
  %any = call i32 @dx.op.vectorReduce.v2i32(i32 310, <2 x i32> <i32 3, i32 6>)
  %all = call i32 @dx.op.vectorReduce.v2i32(i32 309, <2 x i32> <i32 3, i32 6>)
  call void @use(float %dot, float %precise, i32 %any, i32 %all)
  ret void
}
declare void @use(float, float, i32, i32)
declare float @dx.op.dot.v3f32(i32, <3 x float>, <3 x float>)
declare i32 @dx.op.vectorReduce.v2i32(i32, <2 x i32>)
!0 = !{i32 1}
