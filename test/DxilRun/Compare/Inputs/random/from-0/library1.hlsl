// dxc -T lib_6_x -no-warnings
struct Light { float3 colour; uint flags; float2x2 spin; };
cbuffer Frame { uint mode; float gain; uint steps; uint4 keys[2]; float2x3 basis; Light sun; };
StructuredBuffer<Light> Lights;
ByteAddressBuffer Words;
Buffer<uint> Tables[4];
Texture2D<float4> Image;
SamplerState Linear;
RWStructuredBuffer<uint> Results;
RWByteAddressBuffer Totals;
struct p0_S0 { uint m0; float3 m1; };
groupshared float p0_tile[12];
p0_S0 p0_f2(uint id, out uint a0[4], in uint2x3 a1, in float3 a2);
uint p1_f1(uint id, in float a0[4], out uint3 a1, in float a2);
uint2x2 p1_f5(uint id, out uint a0);
float p2_f0(uint id, in uint a0[4], in bool a1);
struct p3_S0 { uint m0; float2 m1; };
struct p3_S1 { bool m0; uint m1; };
groupshared uint2 p3_tile[12];
uint p3_f2(uint id, out uint2x2 a0, in float a1, out bool a2);
float p3_f6(uint id, out float a0[4], in float2 a1[2], inout uint a2);
uint p4_f2(uint id, in uint a0, inout uint3x2 a1[2]);
float3 p4_f6(uint id, inout uint2x3 a0[2]);
struct p5_S0 { float3x2 m0[2]; uint2x2 m1[2]; };
struct p5_S1 { uint m0; uint m1; };
uint p5_f2(uint id, in uint a0);
static uint3 p0_g1[2] = {0x80000000u, 0x80000000u, 32u, 0xffffffffu, 2654435761u, 255u};
export float p2_f0(uint id, in uint a0[4], in bool a1) {
  uint sum = id;
  float shade = gain;
  float v1 = (dot(float3(shade, shade, 0.5), (mul(float3(shade, 0.1, shade), float3x3(float3(shade, 0.0, 0.0), float3(shade, 2.0, shade), float3(0.5, 0.1, shade))))));
  Totals.InterlockedAdd((id % 4) * 4, ((uint)clamp(1.0, 0.0, 255.0)));
  uint3 v2 = ((uint3(3u, a0[3], sum) & uint3(id, mode, sum)) >> (mul(uint3x2(uint2(a0[2], a0[steps % 4]), uint2(id, a0[id % 4]), uint2(a0[0], sum)), uint2(a0[id % 4], a0[mode % 4]))));
  if ((or((mode == 0), (any(uint2(id, a0[steps % 4]) & 1))))) {
    if ((all(((uint2)((int2)uint2(2654435761u, v2[2]) >> (int2)(uint2(Words.Load((14) * 4), id) & 31))) & 3))) return v1;
    a1 = ((countbits(sum)) < (v2[0] + Words.Load((steps % 16) * 4)));
  }
  sum = sum * 31 + a1;
  sum = sum * 31 + a0[1];
  sum = sum * 31 + a0[2];
  sum = sum * 31 + v2[0];
  shade = shade * 0.75 + v1;
  sum = sum * 31 + v2[2];
  v1 += shade + (sum & 15);
  return v1;
}
static uint p4_g0 = {0x80000000u};
export uint p4_f2(uint id, in uint a0, inout uint3x2 a1[2]) {
  uint sum = id;
  float shade = gain;
  uint v3 = (a1[1][0][0] + ((uint)((int)Lights[3].flags % 8)));
  [loop] for (uint i4 = 0; i4 < 3; ++i4) {
    for (uint i5 = 0; i5 < 2; ++i5) {
      shade += ((saturate(sun.colour.y)) * (mad(shade, shade, Lights[p4_g0 % 8].spin[0].y)));
    }
    if (false) {
      p4_g0 += ((v3 % (255u | 1)) >> ((uint)max((int)32u, (int)p4_g0)));
      sum += WaveActiveSum(((uint)((int)Lights[steps % 8].flags % 8)));
    }
  }
  sum = sum * 31 + a1[1][1][1];
  sum = sum * 31 + v3;
  sum = sum * 31 + a1[0][1][0];
  sum = sum * 31 + a0;
  sum = sum * 31 + a1[0][2][1];
  sum = sum * 31 + a1[1][1][0];
  v3 ^= sum;
  return v3;
}
export float3 p4_f6(uint id, inout uint2x3 a0[2]) {
  uint sum = id;
  float shade = gain;
  float3 v7 = (mad(float3(shade, 0.0, Lights[4].spin[1].y), float3(shade, 3.25, shade), (mul(float3(basis[1][id % 3], shade, shade), float3x3(float3(1.0, shade, Lights[7].spin[id % 2].y), float3(shade, shade, shade), float3(Lights[2].colour.z, shade, shade))))));
  p4_g0 = (sum >> ((uint)((int)0x80000000u / (int)((sum & 255) + 1))));
  [flatten] if ((mode == 1)) {
    shade += v7[steps % 3];
    if ((mode == 2)) {
      sum = (~(uint3(mode, a0[steps % 2][1][mode % 3], sum).y));
    }
    else {
      a0[0][1] += (uint3(id, id, sum) * (firstbitlow(uint3(p4_g0, sum, 0xffffffffu))));
    }
  }
  sum = sum * 31 + a0[0][1][2];
  sum = sum * 31 + a0[1][1][1];
  sum = sum * 31 + a0[0][1][0];
  sum = sum * 31 + a0[0][1][1];
  sum = sum * 31 + a0[0][0][0];
  sum = sum * 31 + a0[1][1][0];
  v7[0] += shade + (sum & 15);
  v7[1] += shade + (sum & 15);
  return v7;
}
