define internal float @scale(float %x, i1 %twice) {
  br i1 %twice, label %doubled, label %same
doubled:
  %sum = fadd fast float %x, %x
  ret float %sum
same:
  ret float %x
}

define float @shade(float %x) {
  %scaled = call float @scale(float %x, i1 true)
  ret float %scaled
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 6}
!1 = !{!"lib", i32 6, i32 6}
!2 = !{null, !"", null, null, null}
