; RUN: not dxopt %s -dxil-trim-target-types 2>&1 | FileCheck %s --check-prefix=DISAGREE
; RUN: sed 's/i32 9, //' %s | not dxopt -dxil-trim-target-types 2>&1 | FileCheck %s --check-prefix=SHORT
; DISAGREE: two records for %dx.types.LinAlgMatrixC8M4N4U0S1 that disagree
; SHORT: record 1 of !dx.targetTypes is malformed
%dx.types.LinAlgMatrixC8M4N4U0S1 = type { i8* }
!dx.targetTypes = !{!0, !1}
!0 = !{%dx.types.LinAlgMatrixC8M4N4U0S1 undef, i32 8, i32 4, i32 4, i32 0, i32 1}
!1 = !{%dx.types.LinAlgMatrixC8M4N4U0S1 undef, i32 9, i32 4, i32 4, i32 0, i32 1}
