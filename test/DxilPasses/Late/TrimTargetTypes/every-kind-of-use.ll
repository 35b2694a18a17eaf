; Any use keeps a record. Survivors keep their order, repeats go, and a second
; run changes nothing. The names say nothing of the shapes.
; RUN: dxopt %s -dxil-trim-target-types -o=%t.ll
; RUN: FileCheck %s --implicit-check-not=MatrixUnused < %t.ll
; RUN: dxopt %t.ll -dxil-trim-target-types --stats 2>&1 | FileCheck %s --check-prefix=AGAIN
; AGAIN: nothing dxil-trim-target-types
; CHECK: !dx.targetTypes = !{!0, !1, !2, !3, !4, !5, !6, !7}
; CHECK: !0 = !{%dx.types.LinAlgMatrixField undef, i32 8, i32 8,
; CHECK: !1 = !{%dx.types.LinAlgMatrixElement undef, i32 8, i32 7,
; CHECK: !2 = !{%dx.types.LinAlgMatrixGlobal undef, i32 8, i32 6,
; CHECK: !3 = !{%dx.types.LinAlgMatrixAlloca undef, i32 8, i32 5,
; CHECK: !4 = !{%dx.types.LinAlgMatrixSelect undef, i32 8, i32 4,
; CHECK: !5 = !{%dx.types.LinAlgMatrixPhi undef, i32 8, i32 3,
; CHECK: !6 = !{%dx.types.LinAlgMatrixPointee undef, i32 8, i32 2,
; CHECK: !7 = !{%dx.types.LinAlgMatrixResult undef, i32 8, i32 1,
%dx.types.LinAlgMatrixResult = type { i8* }
%dx.types.LinAlgMatrixPointee = type { i8* }
%dx.types.LinAlgMatrixPhi = type { i8* }
%dx.types.LinAlgMatrixSelect = type { i8* }
%dx.types.LinAlgMatrixAlloca = type { i8* }
%dx.types.LinAlgMatrixGlobal = type { i8* }
%dx.types.LinAlgMatrixElement = type { i8* }
%dx.types.LinAlgMatrixField = type { i8* }
%dx.types.LinAlgMatrixUnused = type { i8* }
%struct.Holder = type { i32, %dx.types.LinAlgMatrixField }
@one = internal global %dx.types.LinAlgMatrixGlobal undef
@many = internal global [2 x [3 x %dx.types.LinAlgMatrixElement]] undef
define %dx.types.LinAlgMatrixResult @make(%dx.types.LinAlgMatrixPointee* %out, i1 %c) {
entry:
  %slot = alloca %dx.types.LinAlgMatrixAlloca
  %holder = alloca %struct.Holder
  br label %next
next:
  %phi = phi %dx.types.LinAlgMatrixPhi [ undef, %entry ]
  %select = select i1 %c, %dx.types.LinAlgMatrixSelect undef, %dx.types.LinAlgMatrixSelect undef
  ret %dx.types.LinAlgMatrixResult undef
}
!dx.targetTypes = !{!8, !7, !6, !7, !5, !4, !3, !2, !1, !0, !6}
!0 = !{%dx.types.LinAlgMatrixResult undef, i32 8, i32 1, i32 4, i32 0, i32 1}
!1 = !{%dx.types.LinAlgMatrixPointee undef, i32 8, i32 2, i32 4, i32 0, i32 1}
!2 = !{%dx.types.LinAlgMatrixPhi undef, i32 8, i32 3, i32 4, i32 0, i32 1}
!3 = !{%dx.types.LinAlgMatrixSelect undef, i32 8, i32 4, i32 4, i32 0, i32 1}
!4 = !{%dx.types.LinAlgMatrixAlloca undef, i32 8, i32 5, i32 4, i32 0, i32 1}
!5 = !{%dx.types.LinAlgMatrixGlobal undef, i32 8, i32 6, i32 4, i32 0, i32 1}
!6 = !{%dx.types.LinAlgMatrixElement undef, i32 8, i32 7, i32 4, i32 0, i32 1}
!7 = !{%dx.types.LinAlgMatrixField undef, i32 8, i32 8, i32 4, i32 0, i32 1}
!8 = !{%dx.types.LinAlgMatrixUnused undef, i32 8, i32 9, i32 4, i32 0, i32 1}
