; Layouts, strides, alignments and resources.
; RUN: %{shader} | not dxopt - -dxil-verify 2>&1 | FileCheck %s --implicit-check-not=error:
%dx.types.LinAlgMatrixC9M8N8U0S1 = type { i8* }
%dx.types.LinAlgMatrixC9M8N8U0S0 = type { i8* }
%dx.types.LinAlgMatrixC9M8N8U2S0 = type { i8* }

define void @main() {
  %u0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %u0, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %t0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind zeroinitializer, i32 0, i1 false)
  %in = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %t0, %dx.types.ResourceProperties { i32 11, i32 0 })
  %variable = call i32 @dx.op.waveGetLaneCount(i32 112)
; CHECK: error: {{.*}}LinAlgMatrixLoadFromDescriptor: layout is MulOptimal, but must be RowMajor or ColumnMajor
  %v1 = call %dx.types.LinAlgMatrixC9M8N8U0S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 0, i32 2, i32 128)
; CHECK: error: {{.*}}LinAlgMatrixLoadFromDescriptor: layout must be a constant
  %v2 = call %dx.types.LinAlgMatrixC9M8N8U0S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 %variable, i32 128)
; CHECK: error: {{.*}}LinAlgMatrixLoadFromDescriptor: stride is 32, but the layout MulOptimal needs 0
  %v3 = call %dx.types.LinAlgMatrixC9M8N8U0S0 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S0(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 2, i32 128)
; CHECK: error: {{.*}}LinAlgMatrixLoadFromDescriptor: align is 64, but must be a positive multiple of 128
  %v4 = call %dx.types.LinAlgMatrixC9M8N8U0S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 64)
; CHECK: error: {{.*}}LinAlgMatrixLoadFromDescriptor: align is 0,
  %v5 = call %dx.types.LinAlgMatrixC9M8N8U0S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 0)
; CHECK: error: {{.*}}LinAlgMatrixLoadFromDescriptor: handle is a RWByteAddressBuffer, but must be a ByteAddressBuffer
  %v6 = call %dx.types.LinAlgMatrixC9M8N8U0S0 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S0(i32 -2147483634, %dx.types.Handle %out, i32 0, i32 32, i32 0, i32 128)
  %v7 = call %dx.types.LinAlgMatrixC9M8N8U0S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
; CHECK: error: {{.*}}LinAlgMatrixStoreToDescriptor: handle is a ByteAddressBuffer, but must be a RWByteAddressBuffer
  call void @dx.op.linAlgMatrixStoreToDescriptor.mC9M8N8U0S1(i32 -2147483628, %dx.types.LinAlgMatrixC9M8N8U0S1 %v7, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
; CHECK: error: {{.*}}LinAlgMatrixAccumulateToDescriptor: the use of matrix is A, but must be Accumulator
  call void @dx.op.linAlgMatrixAccumulateToDescriptor.mC9M8N8U0S1(i32 -2147483621, %dx.types.LinAlgMatrixC9M8N8U0S1 %v7, %dx.types.Handle %out, i32 0, i32 32, i32 0, i32 128)
  %v10 = call %dx.types.LinAlgMatrixC9M8N8U2S0 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U2S0(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
; CHECK: error: {{.*}}LinAlgMatrixAccumulateToDescriptor: layout is RowMajor, but Thread scope needs OuterProductOptimal
  call void @dx.op.linAlgMatrixAccumulateToDescriptor.mC9M8N8U2S0(i32 -2147483621, %dx.types.LinAlgMatrixC9M8N8U2S0 %v10, %dx.types.Handle %out, i32 0, i32 32, i32 0, i32 128)
  ret void
}

declare %dx.types.LinAlgMatrixC9M8N8U0S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S1(i32, %dx.types.Handle, i32, i32, i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U0S0 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S0(i32, %dx.types.Handle, i32, i32, i32, i32)
declare void @dx.op.linAlgMatrixStoreToDescriptor.mC9M8N8U0S1(i32, %dx.types.LinAlgMatrixC9M8N8U0S1, %dx.types.Handle, i32, i32, i32, i32)
declare void @dx.op.linAlgMatrixAccumulateToDescriptor.mC9M8N8U0S1(i32, %dx.types.LinAlgMatrixC9M8N8U0S1, %dx.types.Handle, i32, i32, i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U2S0 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U2S0(i32, %dx.types.Handle, i32, i32, i32, i32)
declare void @dx.op.linAlgMatrixAccumulateToDescriptor.mC9M8N8U2S0(i32, %dx.types.LinAlgMatrixC9M8N8U2S0, %dx.types.Handle, i32, i32, i32, i32)

!dx.targetTypes = !{!20, !21, !22}
!20 = !{%dx.types.LinAlgMatrixC9M8N8U0S1 undef, i32 9, i32 8, i32 8, i32 0, i32 1}
!21 = !{%dx.types.LinAlgMatrixC9M8N8U0S0 undef, i32 9, i32 8, i32 8, i32 0, i32 0}
!22 = !{%dx.types.LinAlgMatrixC9M8N8U2S0 undef, i32 9, i32 8, i32 8, i32 2, i32 0}
