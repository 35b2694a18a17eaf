// dxc -T vs_6_0 -E vs -Fo outputs.vs.dxil
// dxc -T ps_6_0 -E ps -Fo outputs.ps.dxil
// dxc -T ps_6_0 -E shuffled -Fo outputs.shuffled.dxil
// dxc -T vs_6_0 -E vs -Zi -Qembed_debug -Fo outputs.debug.dxil
// dxc -T vs_6_0 -E vs -Zi -Qstrip_reflect -Fd outputs.pdb -Fo outputs.stripped.dxil
// dxc -T ps_6_0 -E ps -Zi -Qembed_debug -Fo outputs.debug.ps.dxil
// One output of each kind: read, read in part, unread, constant and equal.
#define ROOT "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b0), CBV(b1), " \
             "DescriptorTable(SRV(t0, numDescriptors = 3)), UAV(u0), StaticSampler(s0)"
cbuffer Fog { float4 fogColor; uint steps; };
cbuffer Camera { float4x4 viewProjection; float gain; };
Texture2D<float4> density;
Texture2D<float4> heights;
Texture2D<float4> detail;
SamplerState smooth;
RWByteAddressBuffer log;

struct Varyings {
  float4 position : SV_Position;
  float4 fog : FOG;
  float3 normal : NORMAL;
  float4 uv : TEXCOORD0;
  float2 sameUv : TEXCOORD1;
  nointerpolation float flatU : TEXCOORD2;
  float4 tint : COLOR;
  uint material : MATERIAL;
  float clip : SV_ClipDistance;
};

[RootSignature(ROOT)]
Varyings vs(float3 position : POSITION, float2 lightUv : TEXCOORD1, float3 normal : NORMAL,
            float2 uv : TEXCOORD0, uint id : SV_VertexID) {
  Varyings o;
  position.y += heights.SampleLevel(smooth, uv, 0).x;
  o.position = mul(viewProjection, float4(position, 1));
  float4 layers[4] = {fogColor, 0.5.xxxx, 0.25.xxxx, position.xyzz};
  o.fog = 0;
  [loop] for (uint i = 0; i < steps; ++i) {
    [branch] if (o.fog.a < 1)
      layers[i & 3] += density.SampleLevel(smooth, lightUv * i, 0);
    o.fog += layers[(i + id) & 3];
  }
  log.Store(id * 4, asuint(normal.x));
  o.normal = normal;
  o.uv = float4(uv, sin(lightUv));
  o.sameUv = uv;
  o.flatU = uv.x;
  o.tint = float4(1, 0.5, 0.25, 1);
  o.material = 2;
  o.clip = position.y;
  return o;
}

[RootSignature(ROOT)]
float4 ps(Varyings i) : SV_Target {
  float4 color = i.tint * float4(i.normal * i.uv.x, i.uv.y + i.flatU) * gain;
  [branch] if (i.material == 1)
    color *= detail.Sample(smooth, i.uv.zw);
  return color + i.sameUv.xyxy;
}

// Direct3D would refuse this one after vs, as the registers differ.
float4 shuffled(float2 uv : TEXCOORD1, bool front : SV_IsFrontFace, float3 normal : NORMAL)
    : SV_Target {
  return float4(front ? normal : -normal, uv.y);
}
