define float @slope(float %x, i1 %lit) {
  br i1 %lit, label %inside, label %outside
inside:
  %scaled = fmul fast float %x, 8.000000e+00
  %slope = call float @dx.op.unary.f32(i32 83, float %scaled)
  ret float %slope
outside:
  ret float %x
}

declare float @dx.op.unary.f32(i32, float)
