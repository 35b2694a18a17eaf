; Each op takes only some scopes.
; RUN: %{shader} | not dxopt - -dxil-verify 2>&1 | FileCheck %s --implicit-check-not=error:
%dx.types.LinAlgMatrixC9M8N8U0S0 = type { i8* }
%dx.types.LinAlgMatrixC9M8N8U2S2 = type { i8* }
%dx.types.LinAlgMatrixC9M8N8U2S1 = type { i8* }
%dx.types.LinAlgMatrixC9M8N8U0S1 = type { i8* }

define void @main() {
  %u0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %u0, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %t0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind zeroinitializer, i32 0, i1 false)
  %in = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %t0, %dx.types.ResourceProperties { i32 11, i32 0 })
  %variable = call i32 @dx.op.waveGetLaneCount(i32 112)
; CHECK: error: {{.*}}LinAlgFillMatrix: the scope of the result is Thread, but must be Wave or ThreadGroup
  %v1 = call %dx.types.LinAlgMatrixC9M8N8U0S0 @dx.op.linAlgFillMatrix.mC9M8N8U0S0.i32(i32 -2147483636, i32 0)
  %v2 = call %dx.types.LinAlgMatrixC9M8N8U0S0 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S0(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
; CHECK: error: {{.*}}LinAlgMatrixLength: the scope of matrix is Thread, but must be Wave or ThreadGroup
  %v3 = call i32 @dx.op.linAlgMatrixLength.mC9M8N8U0S0(i32 -2147483632, %dx.types.LinAlgMatrixC9M8N8U0S0 %v2)
; CHECK: error: {{.*}}LinAlgMatrixGetCoordinate: the scope of matrix is Thread, but must be Wave or ThreadGroup
  %v4 = call <2 x i32> @dx.op.linAlgMatrixGetCoordinate.mC9M8N8U0S0(i32 -2147483631, %dx.types.LinAlgMatrixC9M8N8U0S0 %v2, i32 0)
; CHECK: error: {{.*}}LinAlgMatrixGetElement: the scope of matrix is Thread, but must be Wave or ThreadGroup
  %v5 = call float @dx.op.linAlgMatrixGetElement.f32.mC9M8N8U0S0(i32 -2147483630, %dx.types.LinAlgMatrixC9M8N8U0S0 %v2, i32 0)
; CHECK: error: {{.*}}LinAlgMatrixSetElement: the scope of the result is Thread, but must be Wave or ThreadGroup
; CHECK: error: {{.*}}LinAlgMatrixSetElement: the scope of matrix is Thread, but must be Wave or ThreadGroup
  %v6 = call %dx.types.LinAlgMatrixC9M8N8U0S0 @dx.op.linAlgMatrixSetElement.mC9M8N8U0S0.mC9M8N8U0S0.i32(i32 -2147483629, %dx.types.LinAlgMatrixC9M8N8U0S0 %v2, i32 0, i32 0)
  %v7 = call %dx.types.LinAlgMatrixC9M8N8U2S2 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U2S2(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
; CHECK: error: {{.*}}LinAlgCopyConvertMatrix: the scope of srcMatrix is ThreadGroup, but that of the result is Wave
  %v8 = call %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgCopyConvertMatrix.mC9M8N8U2S1.mC9M8N8U2S2(i32 -2147483635, %dx.types.LinAlgMatrixC9M8N8U2S2 %v7, i1 false)
; CHECK: error: {{.*}}LinAlgMatrixStoreToDescriptor: the scope of matrix is Thread, but must be Wave or ThreadGroup
  call void @dx.op.linAlgMatrixStoreToDescriptor.mC9M8N8U0S0(i32 -2147483628, %dx.types.LinAlgMatrixC9M8N8U0S0 %v2, %dx.types.Handle %out, i32 0, i32 32, i32 0, i32 128)
  %v10 = call %dx.types.LinAlgMatrixC9M8N8U0S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
; CHECK: error: {{.*}}LinAlgMatVecMul: the scope of matrix is Wave, but must be Thread
  %v11 = call <8 x float> @dx.op.linAlgMatVecMul.v8f32.mC9M8N8U0S1.v8f32(i32 -2147483623, %dx.types.LinAlgMatrixC9M8N8U0S1 %v10, i1 true, <8 x float> zeroinitializer, i32 9)
  ret void
}

declare %dx.types.LinAlgMatrixC9M8N8U0S0 @dx.op.linAlgFillMatrix.mC9M8N8U0S0.i32(i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U0S0 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S0(i32, %dx.types.Handle, i32, i32, i32, i32)
declare i32 @dx.op.linAlgMatrixLength.mC9M8N8U0S0(i32, %dx.types.LinAlgMatrixC9M8N8U0S0)
declare <2 x i32> @dx.op.linAlgMatrixGetCoordinate.mC9M8N8U0S0(i32, %dx.types.LinAlgMatrixC9M8N8U0S0, i32)
declare float @dx.op.linAlgMatrixGetElement.f32.mC9M8N8U0S0(i32, %dx.types.LinAlgMatrixC9M8N8U0S0, i32)
declare %dx.types.LinAlgMatrixC9M8N8U0S0 @dx.op.linAlgMatrixSetElement.mC9M8N8U0S0.mC9M8N8U0S0.i32(i32, %dx.types.LinAlgMatrixC9M8N8U0S0, i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U2S2 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U2S2(i32, %dx.types.Handle, i32, i32, i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgCopyConvertMatrix.mC9M8N8U2S1.mC9M8N8U2S2(i32, %dx.types.LinAlgMatrixC9M8N8U2S2, i1)
declare void @dx.op.linAlgMatrixStoreToDescriptor.mC9M8N8U0S0(i32, %dx.types.LinAlgMatrixC9M8N8U0S0, %dx.types.Handle, i32, i32, i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U0S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S1(i32, %dx.types.Handle, i32, i32, i32, i32)
declare <8 x float> @dx.op.linAlgMatVecMul.v8f32.mC9M8N8U0S1.v8f32(i32, %dx.types.LinAlgMatrixC9M8N8U0S1, i1, <8 x float>, i32)

!dx.targetTypes = !{!20, !21, !22, !23}
!20 = !{%dx.types.LinAlgMatrixC9M8N8U0S0 undef, i32 9, i32 8, i32 8, i32 0, i32 0}
!21 = !{%dx.types.LinAlgMatrixC9M8N8U2S2 undef, i32 9, i32 8, i32 8, i32 2, i32 2}
!22 = !{%dx.types.LinAlgMatrixC9M8N8U2S1 undef, i32 9, i32 8, i32 8, i32 2, i32 1}
!23 = !{%dx.types.LinAlgMatrixC9M8N8U0S1 undef, i32 9, i32 8, i32 8, i32 0, i32 1}
