; The vectors of a matrix-vector product.
; RUN: %{shader} | not dxopt - -dxil-verify 2>&1 | FileCheck %s --implicit-check-not=error:
%dx.types.LinAlgMatrixC9M8N8U0S0 = type { i8* }

define void @main() {
  %u0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %u0, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %t0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind zeroinitializer, i32 0, i1 false)
  %in = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %t0, %dx.types.ResourceProperties { i32 11, i32 0 })
  %variable = call i32 @dx.op.waveGetLaneCount(i32 112)
  %v1 = call %dx.types.LinAlgMatrixC9M8N8U0S0 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S0(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
  %v2 = call <8 x float> @dx.op.linAlgMatVecMul.v8f32.mC9M8N8U0S0.v2i32(i32 -2147483623, %dx.types.LinAlgMatrixC9M8N8U0S0 %v1, i1 true, <2 x i32> zeroinitializer, i32 19)
; CHECK: error: {{.*}}LinAlgMatVecMul: the length of inputVector is 8, but must be 2
  %v3 = call <8 x float> @dx.op.linAlgMatVecMul.v8f32.mC9M8N8U0S0.v8i32(i32 -2147483623, %dx.types.LinAlgMatrixC9M8N8U0S0 %v1, i1 true, <8 x i32> zeroinitializer, i32 19)
; CHECK: error: {{.*}}LinAlgMatVecMul: the length of the result is 4, but must be 8
; CHECK: error: {{.*}}LinAlgMatVecMul: isOutputSigned must be true
  %v4 = call <4 x float> @dx.op.linAlgMatVecMul.v4f32.mC9M8N8U0S0.v8f32(i32 -2147483623, %dx.types.LinAlgMatrixC9M8N8U0S0 %v1, i1 false, <8 x float> zeroinitializer, i32 9)
; CHECK: error: {{.*}}LinAlgMatVecMul: interpretation is the component type 1 (I1)
  %v5 = call <8 x float> @dx.op.linAlgMatVecMul.v8f32.mC9M8N8U0S0.v8f32(i32 -2147483623, %dx.types.LinAlgMatrixC9M8N8U0S0 %v1, i1 true, <8 x float> zeroinitializer, i32 1)
; CHECK: error: {{.*}}LinAlgMatVecMulAdd: the length of biasVector is 4
; CHECK: error: {{.*}}LinAlgMatVecMulAdd: biasVector has elements of type half, but F32 needs float
  %v6 = call <8 x float> @dx.op.linAlgMatVecMulAdd.v8f32.mC9M8N8U0S0.v8f32.v4f16(i32 -2147483622, %dx.types.LinAlgMatrixC9M8N8U0S0 %v1, i1 true, <8 x float> zeroinitializer, i32 9, <4 x half> zeroinitializer)
  ret void
}

declare %dx.types.LinAlgMatrixC9M8N8U0S0 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S0(i32, %dx.types.Handle, i32, i32, i32, i32)
declare <8 x float> @dx.op.linAlgMatVecMul.v8f32.mC9M8N8U0S0.v2i32(i32, %dx.types.LinAlgMatrixC9M8N8U0S0, i1, <2 x i32>, i32)
declare <8 x float> @dx.op.linAlgMatVecMul.v8f32.mC9M8N8U0S0.v8i32(i32, %dx.types.LinAlgMatrixC9M8N8U0S0, i1, <8 x i32>, i32)
declare <4 x float> @dx.op.linAlgMatVecMul.v4f32.mC9M8N8U0S0.v8f32(i32, %dx.types.LinAlgMatrixC9M8N8U0S0, i1, <8 x float>, i32)
declare <8 x float> @dx.op.linAlgMatVecMul.v8f32.mC9M8N8U0S0.v8f32(i32, %dx.types.LinAlgMatrixC9M8N8U0S0, i1, <8 x float>, i32)
declare <8 x float> @dx.op.linAlgMatVecMulAdd.v8f32.mC9M8N8U0S0.v8f32.v4f16(i32, %dx.types.LinAlgMatrixC9M8N8U0S0, i1, <8 x float>, i32, <4 x half>)

!dx.targetTypes = !{!20}
!20 = !{%dx.types.LinAlgMatrixC9M8N8U0S0 undef, i32 9, i32 8, i32 8, i32 0, i32 0}
