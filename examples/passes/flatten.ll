%Light = type { <2 x float>, float }

define float @power(i32 %i, float %x) {
  %lights = alloca [4 x %Light]
  %first = getelementptr [4 x %Light], [4 x %Light]* %lights, i32 0, i32 0, i32 1
  store float %x, float* %first
  %chosen = getelementptr [4 x %Light], [4 x %Light]* %lights, i32 0, i32 %i, i32 1
  %power = load float, float* %chosen
  ret float %power
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 6}
!1 = !{!"lib", i32 6, i32 6}
!2 = !{null, !"", null, null, null}
