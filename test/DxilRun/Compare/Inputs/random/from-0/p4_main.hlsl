// dxc -T vs_6_6 -E p4_main -no-warnings -disable-lifetime-markers
struct Light { float3 colour; uint flags; float2x2 spin; };
cbuffer Frame { uint mode; float gain; uint steps; uint4 keys[2]; float2x3 basis; Light sun; };
StructuredBuffer<Light> Lights;
ByteAddressBuffer Words;
Buffer<uint> Tables[4];
Texture2D<float4> Image;
SamplerState Linear;
RWStructuredBuffer<uint> Results;
RWByteAddressBuffer Totals;
uint p4_f2(uint id, in uint a0, inout uint3x2 a1[2]);
float3 p4_f6(uint id, inout uint2x3 a0[2]);
static uint3 p4_g1 = {2654435761u, 32u, 3u};
[shader("vertex")] void p4_main(uint id : SV_VertexID, float3 place : PLACE, uint2 bones : BONES, out float4 position : SV_Position, out uint tag : TAG) {
  uint sum = id;
  float shade = gain;
  uint v8[4] = {Words.Load((steps % 16) * 4), id, sum, bones[mode % 2]};
  sum += WaveActiveSum((sum << 0u));
  uint3x2 v9[2] = {uint3x2(bones, bones, bones), uint3x2(bones, bones, bones)};
  uint v10 = p4_f2(id, ((uint)((int)id >> (int)(keys[1][mode % 4] & 31))), v9);
  uint2x3 v11[2] = {uint2x3(uint3(31u, 31u, sum), uint3(id, mode, p4_g1[0])), uint2x3(p4_g1, uint3(Lights[2].flags, v10, v9[steps % 2][2][1]))};
  float3 v12 = p4_f6(id, v11);
  p4_g1 += ((uint3(Lights[5].flags, 2u, v8[0]) % (p4_g1 | 1)) >> ((uint3)clamp(float3(Lights[id % 8].spin[mode % 2].y, basis[0][v10 % 3], v12[steps % 3]), 0.0, 255.0)));
  sum = sum * 31 + v8[3];
  sum = sum * 31 + v11[0][1][2];
  sum = sum * 31 + v9[0][1][0];
  sum = sum * 31 + v11[1][0][2];
  sum = sum * 31 + v9[1][2][0];
  sum = sum * 31 + v11[0][0][2];
  tag = sum;
  position = float4(place, shade);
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
