// dxc -T lib_6_6
// dxc -T vs_6_6 -E place -Fo terrain.vs.dxil
// dxc -T ps_6_6 -E sketch -Fo terrain.ps.dxil
// One vertex shader for all passes. Only the pixel shaders know which of its outputs matter.
cbuffer Frame : register(b0) { float4x4 viewProjection, toShadow; float3 eye, sun; };
cbuffer Features : register(b1) { bool fog, shadows; };
Texture2D<float4> albedo : register(t0);
Texture2D<float> shadowMap : register(t1);
Texture3D<float4> haze : register(t2);
SamplerState smooth : register(s0);
SamplerComparisonState nearer : register(s1);

struct Varyings {
  float4 position : SV_Position;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD0;
  float2 detailUv : TEXCOORD1;
  float4 inShadow : TEXCOORD2;
  float4 tint : COLOR;
  float4 haze : FOG;
};

[shader("vertex")] Varyings place(float3 world : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) {
  Varyings o;
  o.position = mul(viewProjection, float4(world, 1));
  o.normal = normal;
  o.uv = o.detailUv = uv;
  o.inShadow = mul(toShadow, float4(world, 1));
  o.tint = 1;
  o.haze = haze.SampleLevel(smooth, world / 64, 0) * exp2(-distance(eye, world));
  return o;
}

float4 getColor(Varyings i) {
  return i.tint * albedo.Sample(smooth, i.uv) * albedo.Sample(smooth, i.detailUv * 8);
}

[shader("pixel")] float4 sketch(Varyings i) : SV_Target { return getColor(i) * i.normal.y; }

[shader("pixel")] float4 shade(Varyings i) : SV_Target {
  float light = saturate(dot(normalize(i.normal), sun));
  if (shadows)
    light *= shadowMap.SampleCmpLevelZero(nearer, i.inShadow.xy / i.inShadow.w, i.inShadow.z / i.inShadow.w);
  float4 color = getColor(i) * light;
  if (fog)
    color.rgb = lerp(color.rgb, i.haze.rgb, i.haze.a);
  return color;
}
