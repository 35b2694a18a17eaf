// dxc -T lib_6_x -Fo sky.dxil
cbuffer Sky : register(b0) { float3 tint; bool textured; };
TextureCube<float3> probe : register(t0);
SamplerState smooth : register(s0);
export float3 ambient(float3 direction) {
  if (textured)
    return probe.SampleLevel(smooth, direction, 0);
  return tint * direction.y;
}
