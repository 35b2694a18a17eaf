// dxc -T cs_6_6 -E p0_main -no-warnings -disable-lifetime-markers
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
export p0_S0 p0_f2(uint id, out uint a0[4], in uint2x3 a1, in float3 a2) {
  uint sum = id;
  float shade = gain;
  uint v3[4] = {sum, mode, sum, Words.Load((12) * 4)};
  a0 = v3;
  p0_S0 v4 = {id, float3(shade, p0_tile[sum % 12], a2[id % 3])};
  a0[0] += sum;
  if ((or((a2[0] >= a2[steps % 3]), (any(uint2(id, a1[1][2]) & 1))))) {
    p0_S0 v5 = v4;
  }
  else {
    uint i6 = 0;
    do {
      a2[2] = ((sqrt(abs(p0_tile[1]))) + (saturate(shade)));
      a2 -= (max(float3(a2[i6 % 3], shade, sun.colour.y), v4.m1));
    }
    while (++i6 < (steps & 3));
  }
  a1[mode % 2] = (uint3(sum, v4.m0, sum) & (uint3(sum, 255u, 255u) - a1[sum % 2]));
  sum = sum * 31 + a1[1][1];
  sum = sum * 31 + a1[1][0];
  shade = shade * 0.75 + v4.m1[1];
  shade = shade * 0.75 + a2[1];
  shade = shade * 0.75 + a2[0];
  sum = sum * 31 + a1[1][2];
  v4.m0 ^= sum;
  v4.m1[0] += shade + (sum & 15);
  return v4;
}
[shader("compute")] [numthreads(12, 1, 1)] void p0_main(uint id : SV_DispatchThreadID, uint local : SV_GroupIndex) {
  uint sum = id;
  float shade = gain;
  float v7 = (0.1 * (true ? shade : gain));
  p0_tile[local] = v7;
  GroupMemoryBarrierWithGroupSync();
  for (uint i8 = 0; i8 < (Tables[NonUniformResourceIndex((id + 3) % 4)][1] & 3); ++i8) {
    sum += (((int)Lights[0].flags >= (int)i8) ? i8 : ((uint)clamp(2.0, 0.0, 255.0)));
  }
  uint v9 = Words.Load((12) * 4);
  uint v10[4] = {v9, id, id, sum};
  p0_S0 v11 = p0_f2(id, v10, (uint2x3(uint3(sum, id, id), uint3(v9, 2654435761u, Tables[NonUniformResourceIndex((id + 0) % 4)][6])) * uint2x3(uint3(id, sum, id), uint3(id, id, v10[1]))), (lerp(float3(p0_tile[1], shade, shade), float3(p0_tile[3], shade, v7), v7)));
  uint3 v12 = (((uint3)((int3)uint3(v11.m0, v10[2], 2654435761u) % 8)) << ((uint3)((int3)uint3(v9, v9, v9) >> (int3)(uint3(v9, 1u, v9) & 31))));
  float v13 = ((saturate(p0_tile[1])) * (max(v11.m1[2], shade)));
  sum = sum * 31 + v12[1];
  shade = shade * 0.75 + v11.m1[0];
  shade = shade * 0.75 + v7;
  shade = shade * 0.75 + v11.m1[2];
  sum = sum * 31 + v10[1];
  shade = shade * 0.75 + v13;
  Results[id * 4 + 3] = sum;
  Totals.Store(16 + id * 4, asuint(shade));
}
static uint3 p0_g1[2] = {0x80000000u, 0x80000000u, 32u, 0xffffffffu, 2654435761u, 255u};
