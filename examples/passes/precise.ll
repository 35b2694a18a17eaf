define float @snap(float %x, float %y) {
  %product = fmul fast float %x, %y
  %snapped = fadd float %product, 1.024000e+03
  %result = fdiv fast float %snapped, %y
  ret float %result
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 6}
!1 = !{!"lib", i32 6, i32 6}
!2 = !{null, !"", null, null, null}
