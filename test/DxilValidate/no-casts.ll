; A matrix is not read as anything else.
; RUN: %{shader} | not dxopt - -dxil-verify 2>&1 | FileCheck %s --implicit-check-not=error:
%dx.types.LinAlgMatrixC9M8N8U2S1 = type { i8* }

define void @main() {
  %u0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %u0, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %t0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind zeroinitializer, i32 0, i1 false)
  %in = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %t0, %dx.types.ResourceProperties { i32 11, i32 0 })
  %variable = call i32 @dx.op.waveGetLaneCount(i32 112)
  %v1 = call %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgFillMatrix.mC9M8N8U2S1.i32(i32 -2147483636, i32 0)
; CHECK: error: {{.*}}a pointer to %dx.types.LinAlgMatrixC9M8N8U2S1 is used as one to i32
  %slot = alloca %dx.types.LinAlgMatrixC9M8N8U2S1
  store %dx.types.LinAlgMatrixC9M8N8U2S1 %v1, %dx.types.LinAlgMatrixC9M8N8U2S1* %slot
  %cast = bitcast %dx.types.LinAlgMatrixC9M8N8U2S1* %slot to i32*
  %bits = load i32, i32* %cast
  ret void
}

declare %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgFillMatrix.mC9M8N8U2S1.i32(i32, i32)

!dx.targetTypes = !{!20}
!20 = !{%dx.types.LinAlgMatrixC9M8N8U2S1 undef, i32 9, i32 8, i32 8, i32 2, i32 1}
