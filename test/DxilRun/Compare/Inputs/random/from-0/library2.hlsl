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
export uint2x2 p1_f5(uint id, out uint a0) {
  uint sum = id;
  float shade = gain;
  uint v6 = (min(((uint)((int)sum >> (int)(id & 31))), (sum + sum)));
  a0 = v6;
  uint2x2 v7 = (transpose((mul(uint2x3(uint3(sum, id, mode), uint3(sum, id, id)), uint3x2(uint2(Words.Load((4) * 4), id), uint2(sum, 0xffffffffu), uint2(sum, id))))));
  switch ((countbits(id)) % 5) {
    case 0: {
      [branch] if ((((Tables[NonUniformResourceIndex((id + 2) % 4)][2] + a0) & 3) != 0)) {
        sum += (firstbitlow(((uint)clamp(shade, 0.0, 255.0))));
        v7 -= ((mul(v7, uint2x2(uint2(v7[1][steps % 2], keys[1][0]), v7[0]))) * (dot(v7[0], uint2(a0, a0))));
      }
      else {
        sum -= ((v7[steps % 2][0] << v7[sum % 2][0]) ^ (uint3(id, sum, v7[1][1]).y));
      }
      break;
    }
    case 1: case 3: {
      float v8 = ((floor(shade)) * ((float)((int)v7[a0 % 2][0] >> 24)));
      break;
    }
    default: {
      for (uint i9 = 0; i9 < (steps & 3); ++i9) {
        sum += WaveActiveSum((reversebits(0xffffffffu)));
        shade -= ((lerp(Lights[7].colour.z, basis[0][0], shade)) * (Lights[3].colour.z + shade));
      }
      break;
    }
  }
  a0 += (min((reversebits(keys[0][id % 4])), Lights[sum % 8].flags));
  sum = sum * 31 + v7[0][1];
  sum = sum * 31 + v7[0][0];
  sum = sum * 31 + a0;
  sum = sum * 31 + v7[1][1];
  sum = sum * 31 + v7[1][0];
  v7[0][0] ^= sum;
  v7[0][1] ^= sum;
  return v7;
}
export uint p3_f2(uint id, out uint2x2 a0, in float a1, out bool a2) {
  uint sum = id;
  float shade = gain;
  uint2x2 v3 = ((transpose(uint2x2(p3_tile[6], p3_tile[mode % 12]))) * uint2x2(p3_tile[1], uint2(id, p3_tile[9][1])));
  a0 = v3;
  bool v4 = ((dot(float2(shade, shade), float2(sun.colour.y, (-1.5)))) >= (saturate(shade)));
  a2 = v4;
  uint v5 = ((uint)max((int)(dot(a0[0], uint2(p3_tile[9][1], p3_tile[10][1]))), (int)(p3_tile[steps % 12][1] & Tables[NonUniformResourceIndex((id + 1) % 4)][mode % 8])));
  sum += 255u;
  sum = sum * 31 + a2;
  shade = shade * 0.75 + a1;
  sum = sum * 31 + a0[0][0];
  sum = sum * 31 + a0[0][1];
  sum = sum * 31 + v5;
  sum = sum * 31 + a0[1][0];
  v5 ^= sum;
  return v5;
}
