; The matrices of one op must fit together.
; RUN: %{shader} | not dxopt - -dxil-verify 2>&1 | FileCheck %s --implicit-check-not=error:
%dx.types.LinAlgMatrixC9M8N8U0S1 = type { i8* }
%dx.types.LinAlgMatrixC9M8N8U1S1 = type { i8* }
%dx.types.LinAlgMatrixC9M8N8U2S1 = type { i8* }
%dx.types.LinAlgMatrixC9M8N4U0S1 = type { i8* }
%dx.types.LinAlgMatrixC9M4N8U2S1 = type { i8* }
%dx.types.LinAlgMatrixC8M8N8U2S1 = type { i8* }
%dx.types.LinAlgMatrixC9M8N4U2S1 = type { i8* }

define void @main() {
  %u0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %u0, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %t0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind zeroinitializer, i32 0, i1 false)
  %in = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %t0, %dx.types.ResourceProperties { i32 11, i32 0 })
  %variable = call i32 @dx.op.waveGetLaneCount(i32 112)
  %v1 = call %dx.types.LinAlgMatrixC9M8N8U0S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
  %v2 = call %dx.types.LinAlgMatrixC9M8N8U1S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U1S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
  %v3 = call %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgMatrixMultiply.mC9M8N8U2S1.mC9M8N8U0S1.mC9M8N8U1S1(i32 -2147483625, %dx.types.LinAlgMatrixC9M8N8U0S1 %v1, %dx.types.LinAlgMatrixC9M8N8U1S1 %v2)
  %v4 = call %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U2S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
; CHECK: error: {{.*}}LinAlgMatrixMultiply: the use of matrixA is B, but must be A
; CHECK: error: {{.*}}LinAlgMatrixMultiply: the use of matrixB is Accumulator, but must be B
; CHECK: error: {{.*}}LinAlgMatrixMultiply: the use of the result is A, but must be Accumulator
  %v5 = call %dx.types.LinAlgMatrixC9M8N8U0S1 @dx.op.linAlgMatrixMultiply.mC9M8N8U0S1.mC9M8N8U1S1.mC9M8N8U2S1(i32 -2147483625, %dx.types.LinAlgMatrixC9M8N8U1S1 %v2, %dx.types.LinAlgMatrixC9M8N8U2S1 %v4)
  %v6 = call %dx.types.LinAlgMatrixC9M8N4U0S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N4U0S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
; CHECK: error: {{.*}}LinAlgMatrixMultiply: the K dimension of matrixA is 4, but that of matrixB is 8
  %v7 = call %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgMatrixMultiply.mC9M8N8U2S1.mC9M8N4U0S1.mC9M8N8U1S1(i32 -2147483625, %dx.types.LinAlgMatrixC9M8N4U0S1 %v6, %dx.types.LinAlgMatrixC9M8N8U1S1 %v2)
  %v8 = call %dx.types.LinAlgMatrixC9M4N8U2S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M4N8U2S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
; CHECK: error: {{.*}}LinAlgMatrixMultiplyAccumulate: the dimensions of matrixC are 4x8, but must be 8x8
  %v9 = call %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgMatrixMultiplyAccumulate.mC9M8N8U2S1.mC9M8N8U0S1.mC9M8N8U1S1.mC9M4N8U2S1(i32 -2147483637, %dx.types.LinAlgMatrixC9M8N8U0S1 %v1, %dx.types.LinAlgMatrixC9M8N8U1S1 %v2, %dx.types.LinAlgMatrixC9M4N8U2S1 %v8)
  %v10 = call %dx.types.LinAlgMatrixC8M8N8U2S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC8M8N8U2S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
; CHECK: error: {{.*}}LinAlgMatrixAccumulate: the result is Matrix<F32, 8, 8, Accumulator, Wave>, but matrixLHS is Matrix<F16,
; CHECK: error: {{.*}}LinAlgMatrixAccumulate: the use of matrixRHS is Accumulator, but must be A or B
  %v11 = call %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgMatrixAccumulate.mC9M8N8U2S1.mC8M8N8U2S1.mC9M8N8U2S1(i32 -2147483624, %dx.types.LinAlgMatrixC8M8N8U2S1 %v10, %dx.types.LinAlgMatrixC9M8N8U2S1 %v4)
  %v12 = call %dx.types.LinAlgMatrixC9M8N4U2S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N4U2S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
  %v13 = call %dx.types.LinAlgMatrixC9M4N8U2S1 @dx.op.linAlgCopyConvertMatrix.mC9M4N8U2S1.mC9M8N4U2S1(i32 -2147483635, %dx.types.LinAlgMatrixC9M8N4U2S1 %v12, i1 true)
; CHECK: error: {{.*}}LinAlgCopyConvertMatrix: the dimensions of the result are 4x8, but must be 8x4
  %v14 = call %dx.types.LinAlgMatrixC9M4N8U2S1 @dx.op.linAlgCopyConvertMatrix.mC9M4N8U2S1.mC9M4N8U2S1(i32 -2147483635, %dx.types.LinAlgMatrixC9M4N8U2S1 %v8, i1 true)
  ret void
}

declare %dx.types.LinAlgMatrixC9M8N8U0S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S1(i32, %dx.types.Handle, i32, i32, i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U1S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U1S1(i32, %dx.types.Handle, i32, i32, i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgMatrixMultiply.mC9M8N8U2S1.mC9M8N8U0S1.mC9M8N8U1S1(i32, %dx.types.LinAlgMatrixC9M8N8U0S1, %dx.types.LinAlgMatrixC9M8N8U1S1)
declare %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U2S1(i32, %dx.types.Handle, i32, i32, i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U0S1 @dx.op.linAlgMatrixMultiply.mC9M8N8U0S1.mC9M8N8U1S1.mC9M8N8U2S1(i32, %dx.types.LinAlgMatrixC9M8N8U1S1, %dx.types.LinAlgMatrixC9M8N8U2S1)
declare %dx.types.LinAlgMatrixC9M8N4U0S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N4U0S1(i32, %dx.types.Handle, i32, i32, i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgMatrixMultiply.mC9M8N8U2S1.mC9M8N4U0S1.mC9M8N8U1S1(i32, %dx.types.LinAlgMatrixC9M8N4U0S1, %dx.types.LinAlgMatrixC9M8N8U1S1)
declare %dx.types.LinAlgMatrixC9M4N8U2S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M4N8U2S1(i32, %dx.types.Handle, i32, i32, i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgMatrixMultiplyAccumulate.mC9M8N8U2S1.mC9M8N8U0S1.mC9M8N8U1S1.mC9M4N8U2S1(i32, %dx.types.LinAlgMatrixC9M8N8U0S1, %dx.types.LinAlgMatrixC9M8N8U1S1, %dx.types.LinAlgMatrixC9M4N8U2S1)
declare %dx.types.LinAlgMatrixC8M8N8U2S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC8M8N8U2S1(i32, %dx.types.Handle, i32, i32, i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgMatrixAccumulate.mC9M8N8U2S1.mC8M8N8U2S1.mC9M8N8U2S1(i32, %dx.types.LinAlgMatrixC8M8N8U2S1, %dx.types.LinAlgMatrixC9M8N8U2S1)
declare %dx.types.LinAlgMatrixC9M8N4U2S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N4U2S1(i32, %dx.types.Handle, i32, i32, i32, i32)
declare %dx.types.LinAlgMatrixC9M4N8U2S1 @dx.op.linAlgCopyConvertMatrix.mC9M4N8U2S1.mC9M8N4U2S1(i32, %dx.types.LinAlgMatrixC9M8N4U2S1, i1)
declare %dx.types.LinAlgMatrixC9M4N8U2S1 @dx.op.linAlgCopyConvertMatrix.mC9M4N8U2S1.mC9M4N8U2S1(i32, %dx.types.LinAlgMatrixC9M4N8U2S1, i1)

!dx.targetTypes = !{!20, !21, !22, !23, !24, !25, !26}
!20 = !{%dx.types.LinAlgMatrixC9M8N8U0S1 undef, i32 9, i32 8, i32 8, i32 0, i32 1}
!21 = !{%dx.types.LinAlgMatrixC9M8N8U1S1 undef, i32 9, i32 8, i32 8, i32 1, i32 1}
!22 = !{%dx.types.LinAlgMatrixC9M8N8U2S1 undef, i32 9, i32 8, i32 8, i32 2, i32 1}
!23 = !{%dx.types.LinAlgMatrixC9M8N4U0S1 undef, i32 9, i32 8, i32 4, i32 0, i32 1}
!24 = !{%dx.types.LinAlgMatrixC9M4N8U2S1 undef, i32 9, i32 4, i32 8, i32 2, i32 1}
!25 = !{%dx.types.LinAlgMatrixC8M8N8U2S1 undef, i32 8, i32 8, i32 8, i32 2, i32 1}
!26 = !{%dx.types.LinAlgMatrixC9M8N4U2S1 undef, i32 9, i32 8, i32 4, i32 2, i32 1}
