// dxc -T cs_6_6 -E p3_main -no-warnings -disable-lifetime-markers
struct Light { float3 colour; uint flags; float2x2 spin; };
cbuffer Frame { uint mode; float gain; uint steps; uint4 keys[2]; float2x3 basis; Light sun; };
StructuredBuffer<Light> Lights;
ByteAddressBuffer Words;
Buffer<uint> Tables[4];
Texture2D<float4> Image;
SamplerState Linear;
RWStructuredBuffer<uint> Results;
RWByteAddressBuffer Totals;
struct p3_S0 { uint m0; float2 m1; };
struct p3_S1 { bool m0; uint m1; };
groupshared uint2 p3_tile[12];
uint p3_f2(uint id, out uint2x2 a0, in float a1, out bool a2);
float p3_f6(uint id, out float a0[4], in float2 a1[2], inout uint a2);
export float p3_f6(uint id, out float a0[4], in float2 a1[2], inout uint a2) {
  uint sum = id;
  float shade = gain;
  float v7[4] = {a1[id % 2][1], a1[1][1], Lights[mode % 8].spin[0].y, shade};
  a0 = v7;
  float v8 = ((float)((Tables[NonUniformResourceIndex((id + a2 % 4) % 4)][1] + mode) & 255));
  if (((int)(sum - id) >= (int)(Lights[1].flags + sum))) {
    [loop] for (uint i9 = 0; i9 < 3; ++i9) {
      a0[3] -= shade;
      a1[1] += ((float2)a1[1][1]);
    }
  }
  a2 -= (countbits((reversebits(2654435761u))));
  uint2 v10 = uint2(a2, mode);
  shade = shade * 0.75 + a0[0];
  shade = shade * 0.75 + a0[2];
  shade = shade * 0.75 + v8;
  sum = sum * 31 + v10[1];
  shade = shade * 0.75 + a1[0][0];
  sum = sum * 31 + v10[0];
  v8 += shade + (sum & 15);
  return v8;
}
[shader("compute")] [numthreads(12, 1, 1)] void p3_main(uint id : SV_DispatchThreadID, uint local : SV_GroupIndex) {
  uint sum = id;
  float shade = gain;
  uint2 v11 = (min(((uint2)((int2)uint2(6u, sum) % 8)), ((uint2)clamp(float2(sun.colour.y, shade), 0.0, 255.0))));
  p3_tile[local] = v11;
  GroupMemoryBarrierWithGroupSync();
  [loop] for (uint i12 = 0; i12 < 3; ++i12) {
    [loop] for (uint i13 = 0; i13 < 3; ++i13) {
      uint2x3 v14 = ((mul(uint2x2(p3_tile[9], p3_tile[11]), uint2x3(uint3(id, Words.Load((i13 % 16) * 4), i12), uint3(i12, mode, i13)))) + uint2x3(uint3(id, p3_tile[sum % 12][sum % 2], id), uint3(p3_tile[i13 % 12][0], v11[i12 % 2], v11[1])));
      v11[1] -= (dot((uint2(v11[1], id) & p3_tile[0]), (mad(v11, v11, uint2(Lights[4].flags, i13)))));
    }
  }
  uint2x2 v15 = ((uint2x2(p3_tile[id % 12], uint2(v11[1], v11[steps % 2])) + uint2x2(v11, v11)) + (uint2x2(p3_tile[11], v11) * uint2x2(uint2(id, sum), p3_tile[4])));
  bool v16 = (!(false || (mode == 0)));
  uint v17 = p3_f2(id, v15, ((mode == 2) ? basis[id % 2][id % 3] : shade), v16);
  float v18[4] = {shade, 0.5, shade, shade};
  float2 v19[2] = {float2(v18[steps % 4], 3.25), float2(shade, shade)};
  float v20 = p3_f6(id, v18, v19, sum);
  uint3x2 v21 = ((uint3x2(uint2(v11[sum % 2], 32u), v11, uint2(v15[0][0], sum)) * uint3x2(v11, v15[0], v11)) + (uint3x2(v15[1], p3_tile[steps % 12], v11) * sum));
  sum = sum * 31 + v21[1][0];
  sum = sum * 31 + v11[0];
  sum = sum * 31 + v15[1][0];
  sum = sum * 31 + v15[0][0];
  sum = sum * 31 + v16;
  shade = shade * 0.75 + v18[2];
  Results[id * 4 + 3] = sum;
  Totals.Store(16 + id * 4, asuint(shade));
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
