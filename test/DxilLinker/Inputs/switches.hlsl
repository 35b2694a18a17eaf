// dxc -T lib_6_x
// No resource has a register.
cbuffer Switches { bool useAlbedo, useBump, idle; };
Texture2D albedo, bump, cavity;
SamplerState filter;
[shader("pixel")] float4 main(float2 uv : UV) : SV_Target {
  float4 color = cavity.Sample(filter, uv);
  if (useAlbedo) color *= albedo.Sample(filter, uv);
  if (useBump) color += bump.Sample(filter, uv);
  return color;
}

[shader("pixel")] float4 chosen(float2 uv : UV) : SV_Target {
  Texture2D source = albedo;
  if (useBump) source = bump;
  return source.Sample(filter, uv);
}
