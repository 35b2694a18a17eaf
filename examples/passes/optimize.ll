; A constant op and a repeated sum, for -dxil-optimize.
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

define float @shade(float %x, float %y) {
  %root = call float @dx.op.unary.f32(i32 24, float 1.600000e+01)
  %sum = fadd fast float %x, %y
  %again = fadd fast float %x, %y
  %scaled = fmul fast float %sum, %root
  %result = fmul fast float %scaled, %again
  ret float %result
}

declare float @dx.op.unary.f32(i32, float)

!dx.version = !{!0}
!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}

!0 = !{i32 1, i32 8}
!1 = !{!"lib", i32 6, i32 8}
!2 = !{null, !"", null, null, null}
