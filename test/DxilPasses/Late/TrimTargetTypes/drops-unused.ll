; A record that nothing uses goes, even when it comes first or a dead declaration
; mentions its type.
; RUN: dxopt -passes=dxil-trim-target-types -S %s | FileCheck %s --implicit-check-not=C9M8N8U2S1
; RUN: dxopt %s -hlsl-trim-target-types -S | FileCheck %s --implicit-check-not=C9M8N8U2S1
; CHECK: !dx.targetTypes = !{![[USED:[0-9]+]]}
; CHECK: ![[USED]] = !{%dx.types.LinAlgMatrixC8M4N4U0S1 undef, i32 8, i32 4, i32 4, i32 0, i32 1}
%dx.types.LinAlgMatrixC8M4N4U0S1 = type { ptr }
%dx.types.LinAlgMatrixC9M8N8U2S1 = type { ptr }
declare %dx.types.LinAlgMatrixC8M4N4U0S1 @dx.op.linAlgFillMatrix.mC8M4N4U0S1.i32(i32, i32)
declare %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgFillMatrix.mC9M8N8U2S1.i32(i32, i32)
define void @main() {
  %m = call %dx.types.LinAlgMatrixC8M4N4U0S1 @dx.op.linAlgFillMatrix.mC8M4N4U0S1.i32(i32 -2147483636, i32 0)
  ret void
}
!dx.targetTypes = !{!0, !1}
!0 = !{%dx.types.LinAlgMatrixC9M8N8U2S1 undef, i32 9, i32 8, i32 8, i32 2, i32 1}
!1 = !{%dx.types.LinAlgMatrixC8M4N4U0S1 undef, i32 8, i32 4, i32 4, i32 0, i32 1}
