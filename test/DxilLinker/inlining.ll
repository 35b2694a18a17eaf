; RUN: dxopt %s -Vd --emit=container -o=%t.dxil
; RUN: dxlink -T lib_6_8 -Od -exports "exact;sideDoor" %t.dxil | FileCheck %s
target triple = "dxil-ms-dx"

; A precise call makes all that it runs precise.
; CHECK-LABEL: define float @exact(
; CHECK-NEXT: fmul float
; CHECK-NEXT: fmul fast float
define float @exact(float %x) {
  %strict = call float @square(float %x), !dx.precise !3
  %loose = call float @square(float %strict)
  ret float %loose
}
define float @square(float %x) {
  %y = fmul fast float %x, %x
  ret float %y
}

; A constant closes the first way into a loop that has two.
; CHECK-LABEL: define void @sideDoor(
; CHECK-DAG: call void @use(i32 1)
; CHECK-DAG: call void @use(i32 2)
define void @sideDoor(i1 %more) {
  call void @twoDoors(i1 true, i1 %more)
  call void @twoDoors(i1 false, i1 %more)
  ret void
}
define void @twoDoors(i1 %which, i1 %more) {
  br i1 %which, label %one, label %two
one:
  call void @use(i32 1)
  br i1 %more, label %two, label %done
two:
  call void @use(i32 2)
  br label %one
done:
  ret void
}
declare void @use(i32)

!dx.version = !{!0}
!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 8}
!1 = !{!"lib", i32 6, i32 8}
!2 = !{null, !"", null, null, null}
!3 = !{i32 1}
