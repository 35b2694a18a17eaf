// dxc -T ps_6_6 -E p5_main -no-warnings -disable-lifetime-markers
struct Light { float3 colour; uint flags; float2x2 spin; };
cbuffer Frame { uint mode; float gain; uint steps; uint4 keys[2]; float2x3 basis; Light sun; };
StructuredBuffer<Light> Lights;
ByteAddressBuffer Words;
Buffer<uint> Tables[4];
Texture2D<float4> Image;
SamplerState Linear;
RWStructuredBuffer<uint> Results;
RWByteAddressBuffer Totals;
struct p5_S0 { float3x2 m0[2]; uint2x2 m1[2]; };
struct p5_S1 { uint m0; uint m1; };
uint p5_f2(uint id, in uint a0);
export uint p5_f2(uint id, in uint a0) {
  uint sum = id;
  float shade = gain;
  uint v3 = ((~32u) & ((uint)((int)0xffffffffu >> (int)(a0 & 31))));
  Totals.InterlockedAdd((a0 % 4) * 4, (v3 >> v3));
  a0 += ((uint)(and((mode == 1), true)));
  sum = sum * 31 + v3;
  sum = sum * 31 + a0;
  v3 ^= sum;
  return v3;
}
[shader("pixel")] void p5_main(uint id : TAG, float2 uv : UV, out float3 colour : SV_Target0, out uint tag : SV_Target1) {
  uint sum = id;
  float shade = gain;
  shade += Image.Sample(Linear, uv + ((float2)((int2)uint2(id, sum) >> 24))).r + ddx(uv.x * uv.y);
  float v4 = (dot(uv, (float2(uv[sum % 2], 3.25) - float2(uv[1], uv[steps % 2]))));
  uint v5 = p5_f2(id, sum);
  for (uint i6 = 0; i6 < 2; ++i6) {
    [loop] for (uint i7 = 0; i7 < 3; ++i7) {
      float2x3 v8 = ((transpose(float3x2(float2(0.1, (-1.5)), float2(v4, uv[0]), uv))) * (float2x3(float3(v4, v4, 0.5), float3(0.1, shade, uv[1])) + float2x3(float3(uv[0], 0.5, v4), float3(shade, v4, shade))));
      sum += ((uint)clamp(((float)(Tables[NonUniformResourceIndex((id + 3) % 4)][steps % 8] & 255)), 0.0, 255.0));
    }
    Totals.InterlockedAdd((3) * 4, (i6 / (i6 | 1)));
  }
  sum = sum * 31 + v5;
  shade = shade * 0.75 + uv[1];
  shade = shade * 0.75 + uv[0];
  shade = shade * 0.75 + v4;
  tag = sum;
  colour = float3(uv, shade);
}
