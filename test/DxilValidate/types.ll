; Component types, K ranges, records and undef operands.
; RUN: %{shader} | not dxopt - -dxil-verify 2>&1 | FileCheck %s --implicit-check-not=error:
%dx.types.LinAlgMatrixC11M8N8U2S1 = type { i8* }
%dx.types.LinAlgMatrixC9M8N3U0S1 = type { i8* }
%dx.types.LinAlgMatrixC9M129N8U1S1 = type { i8* }
%dx.types.LinAlgMatrixC9M1024N8U1S2 = type { i8* }
%dx.types.LinAlgMatrixC9M1025N8U1S2 = type { i8* }
%dx.types.LinAlgMatrixC9M2N8U2S1 = type { i8* }
%dx.types.LinAlgMatrixC9M8N8U2S1 = type { i8* }

define void @main() {
  %u0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %u0, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %t0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind zeroinitializer, i32 0, i1 false)
  %in = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %t0, %dx.types.ResourceProperties { i32 11, i32 0 })
  %variable = call i32 @dx.op.waveGetLaneCount(i32 112)
; CHECK: error: {{.*}}LinAlgFillMatrix: the result has the component type SNormF16, which LinAlg does not allow
  %v1 = call %dx.types.LinAlgMatrixC11M8N8U2S1 @dx.op.linAlgFillMatrix.mC11M8N8U2S1.i32(i32 -2147483636, i32 0)
; CHECK: error: {{.*}}LinAlgFillMatrix: the K dimension of the result is 3, but Wave scope allows 4 to 128
  %v2 = call %dx.types.LinAlgMatrixC9M8N3U0S1 @dx.op.linAlgFillMatrix.mC9M8N3U0S1.i32(i32 -2147483636, i32 0)
; CHECK: error: {{.*}}LinAlgFillMatrix: the K dimension of the result is 129,
  %v3 = call %dx.types.LinAlgMatrixC9M129N8U1S1 @dx.op.linAlgFillMatrix.mC9M129N8U1S1.i32(i32 -2147483636, i32 0)
  %v4 = call %dx.types.LinAlgMatrixC9M1024N8U1S2 @dx.op.linAlgFillMatrix.mC9M1024N8U1S2.i32(i32 -2147483636, i32 0)
; CHECK: error: {{.*}}LinAlgFillMatrix: the K dimension of the result is 1025, but ThreadGroup scope allows 1 to 1024
  %v5 = call %dx.types.LinAlgMatrixC9M1025N8U1S2 @dx.op.linAlgFillMatrix.mC9M1025N8U1S2.i32(i32 -2147483636, i32 0)
; CHECK: error: {{.*}}LinAlgFillMatrix: the type of the result, %dx.types.LinAlgMatrixC9M2N8U2S1, has no record
  %v6 = call %dx.types.LinAlgMatrixC9M2N8U2S1 @dx.op.linAlgFillMatrix.mC9M2N8U2S1.i32(i32 -2147483636, i32 0)
; CHECK: error: {{.*}}LinAlgFillMatrix: value is undef
  %v7 = call %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgFillMatrix.mC9M8N8U2S1.i32(i32 -2147483636, i32 undef)
; CHECK: error: {{.*}}LinAlgMatrixLength: matrix is undef
  %v8 = call i32 @dx.op.linAlgMatrixLength.mC9M8N8U2S1(i32 -2147483632, %dx.types.LinAlgMatrixC9M8N8U2S1 undef)
  ret void
}

declare %dx.types.LinAlgMatrixC11M8N8U2S1 @dx.op.linAlgFillMatrix.mC11M8N8U2S1.i32(i32, i32)
declare %dx.types.LinAlgMatrixC9M8N3U0S1 @dx.op.linAlgFillMatrix.mC9M8N3U0S1.i32(i32, i32)
declare %dx.types.LinAlgMatrixC9M129N8U1S1 @dx.op.linAlgFillMatrix.mC9M129N8U1S1.i32(i32, i32)
declare %dx.types.LinAlgMatrixC9M1024N8U1S2 @dx.op.linAlgFillMatrix.mC9M1024N8U1S2.i32(i32, i32)
declare %dx.types.LinAlgMatrixC9M1025N8U1S2 @dx.op.linAlgFillMatrix.mC9M1025N8U1S2.i32(i32, i32)
declare %dx.types.LinAlgMatrixC9M2N8U2S1 @dx.op.linAlgFillMatrix.mC9M2N8U2S1.i32(i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgFillMatrix.mC9M8N8U2S1.i32(i32, i32)
declare i32 @dx.op.linAlgMatrixLength.mC9M8N8U2S1(i32, %dx.types.LinAlgMatrixC9M8N8U2S1)

!dx.targetTypes = !{!20, !21, !22, !23, !24, !25}
!20 = !{%dx.types.LinAlgMatrixC11M8N8U2S1 undef, i32 11, i32 8, i32 8, i32 2, i32 1}
!21 = !{%dx.types.LinAlgMatrixC9M8N3U0S1 undef, i32 9, i32 8, i32 3, i32 0, i32 1}
!22 = !{%dx.types.LinAlgMatrixC9M129N8U1S1 undef, i32 9, i32 129, i32 8, i32 1, i32 1}
!23 = !{%dx.types.LinAlgMatrixC9M1024N8U1S2 undef, i32 9, i32 1024, i32 8, i32 1, i32 2}
!24 = !{%dx.types.LinAlgMatrixC9M1025N8U1S2 undef, i32 9, i32 1025, i32 8, i32 1, i32 2}
!25 = !{%dx.types.LinAlgMatrixC9M8N8U2S1 undef, i32 9, i32 8, i32 8, i32 2, i32 1}
