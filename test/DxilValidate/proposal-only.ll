; Rules that DXC's validator lacks are warnings, and errors under --strict.
; RUN: %{shader} | dxopt - -dxil-verify 2>&1 | FileCheck %s -DKIND=warning --implicit-check-not=warning:
; RUN: %{shader} | not dxopt - -dxil-verify --strict 2>&1 | FileCheck %s -DKIND=error --implicit-check-not=error:
@shared = external addrspace(3) global [64 x float], align 4
%dx.types.LinAlgMatrixC9M8N8U2S1 = type { i8* }
%dx.types.LinAlgMatrixC8M8N8U2S1 = type { i8* }
%dx.types.LinAlgMatrixC9M2N2U2S1 = type { i8* }
%dx.types.LinAlgMatrixC9M8N8U0S1 = type { i8* }

define void @main() {
  %u0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %u0, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %t0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind zeroinitializer, i32 0, i1 false)
  %in = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %t0, %dx.types.ResourceProperties { i32 11, i32 0 })
  %variable = call i32 @dx.op.waveGetLaneCount(i32 112)
  %v1 = call %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U2S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
  call void @dx.op.linAlgMatrixStoreToMemory.mC9M8N8U2S1.f32(i32 -2147483627, %dx.types.LinAlgMatrixC9M8N8U2S1 %v1, float addrspace(3)* getelementptr ([64 x float], [64 x float] addrspace(3)* @shared, i32 0, i32 0), i32 0, i32 8, i32 0)
; CHECK: [[KIND]]: {{.*}}LinAlgMatrixStoreToMemory: the access is out of bounds: it needs 384 bytes of a groupshared array that has 256
  call void @dx.op.linAlgMatrixStoreToMemory.mC9M8N8U2S1.f32(i32 -2147483627, %dx.types.LinAlgMatrixC9M8N8U2S1 %v1, float addrspace(3)* getelementptr ([64 x float], [64 x float] addrspace(3)* @shared, i32 0, i32 0), i32 32, i32 8, i32 0)
; CHECK: [[KIND]]: {{.*}}LinAlgMatrixLoadFromMemory: a groupshared array of float cannot hold F16
  %v4 = call %dx.types.LinAlgMatrixC8M8N8U2S1 @dx.op.linAlgMatrixLoadFromMemory.mC8M8N8U2S1.f32(i32 -2147483633, float addrspace(3)* getelementptr ([64 x float], [64 x float] addrspace(3)* @shared, i32 0, i32 0), i32 0, i32 8, i32 0)
; CHECK: [[KIND]]: {{.*}}LinAlgMatrixLoadFromMemory: offset comes to 4 bytes
; CHECK: [[KIND]]: {{.*}}LinAlgMatrixLoadFromMemory: stride comes to 8 bytes
  %v5 = call %dx.types.LinAlgMatrixC9M2N2U2S1 @dx.op.linAlgMatrixLoadFromMemory.mC9M2N2U2S1.f32(i32 -2147483633, float addrspace(3)* getelementptr ([64 x float], [64 x float] addrspace(3)* @shared, i32 0, i32 0), i32 1, i32 2, i32 0)
  %v6 = call %dx.types.LinAlgMatrixC9M8N8U0S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 32, i32 0, i32 128)
; CHECK: [[KIND]]: {{.*}}LinAlgMatrixAccumulateToMemory: the use of matrix is A
  call void @dx.op.linAlgMatrixAccumulateToMemory.mC9M8N8U0S1.f32(i32 -2147483620, %dx.types.LinAlgMatrixC9M8N8U0S1 %v6, float addrspace(3)* getelementptr ([64 x float], [64 x float] addrspace(3)* @shared, i32 0, i32 0), i32 9, i32 0, i32 8, i32 0)
; CHECK: [[KIND]]: {{.*}}LinAlgMatrixOuterProduct: the scope of the result is Wave
; CHECK: [[KIND]]: {{.*}}LinAlgMatrixOuterProduct: the length of vectorB is 4
  %v8 = call %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgMatrixOuterProduct.mC9M8N8U2S1.v8f32.v4f32(i32 -2147483619, <8 x float> zeroinitializer, <4 x float> zeroinitializer)
; CHECK: [[KIND]]: {{.*}}LinAlgConvert: the length of the result is 4, but must be 2
  %v9 = call <4 x i32> @dx.op.linAlgConvert.v4i32.v8f32(i32 -2147483618, <8 x float> zeroinitializer, i32 9, i32 21)
; CHECK: [[KIND]]: {{.*}}LinAlgVectorAccumulateToDescriptor: handle is a ByteAddressBuffer
; CHECK: [[KIND]]: {{.*}}LinAlgVectorAccumulateToDescriptor: align is 16, but must be at least 64
  call void @dx.op.linAlgVectorAccumulateToDescriptor.v8f32(i32 -2147483617, %dx.types.Handle %in, i32 0, i32 16, <8 x float> zeroinitializer)
  ret void
}

declare %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U2S1(i32, %dx.types.Handle, i32, i32, i32, i32)
declare void @dx.op.linAlgMatrixStoreToMemory.mC9M8N8U2S1.f32(i32, %dx.types.LinAlgMatrixC9M8N8U2S1, float addrspace(3)*, i32, i32, i32)
declare %dx.types.LinAlgMatrixC8M8N8U2S1 @dx.op.linAlgMatrixLoadFromMemory.mC8M8N8U2S1.f32(i32, float addrspace(3)*, i32, i32, i32)
declare %dx.types.LinAlgMatrixC9M2N2U2S1 @dx.op.linAlgMatrixLoadFromMemory.mC9M2N2U2S1.f32(i32, float addrspace(3)*, i32, i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U0S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N8U0S1(i32, %dx.types.Handle, i32, i32, i32, i32)
declare void @dx.op.linAlgMatrixAccumulateToMemory.mC9M8N8U0S1.f32(i32, %dx.types.LinAlgMatrixC9M8N8U0S1, float addrspace(3)*, i32, i32, i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgMatrixOuterProduct.mC9M8N8U2S1.v8f32.v4f32(i32, <8 x float>, <4 x float>)
declare <4 x i32> @dx.op.linAlgConvert.v4i32.v8f32(i32, <8 x float>, i32, i32)
declare void @dx.op.linAlgVectorAccumulateToDescriptor.v8f32(i32, %dx.types.Handle, i32, i32, <8 x float>)

!dx.targetTypes = !{!20, !21, !22, !23}
!20 = !{%dx.types.LinAlgMatrixC9M8N8U2S1 undef, i32 9, i32 8, i32 8, i32 2, i32 1}
!21 = !{%dx.types.LinAlgMatrixC8M8N8U2S1 undef, i32 8, i32 8, i32 8, i32 2, i32 1}
!22 = !{%dx.types.LinAlgMatrixC9M2N2U2S1 undef, i32 9, i32 2, i32 2, i32 2, i32 1}
!23 = !{%dx.types.LinAlgMatrixC9M8N8U0S1 undef, i32 9, i32 8, i32 8, i32 0, i32 1}
