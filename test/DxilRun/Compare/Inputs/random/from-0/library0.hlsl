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
static uint2x2 p1_g0[2] = {2654435761u, 255u, 0xffffffffu, 32u, 0x80000000u, 32u, 0u, 0xffffffffu};
export uint p1_f1(uint id, in float a0[4], out uint3 a1, in float a2) {
  uint sum = id;
  float shade = gain;
  uint3 v2 = ((uint3(id, p1_g0[sum % 2][sum % 2][1], Words.Load((id % 16) * 4)) ^ uint3(sum, mode, 2654435761u)) | (false ? uint3(sum, p1_g0[1][0][1], mode) : uint3(id, p1_g0[1][0][steps % 2], p1_g0[1][1][1])));
  a1 = v2;
  uint v3 = ((sum / (255u | 1)) + (p1_g0[0][sum % 2].y));
  [loop] for (uint i4 = 0; i4 < 3; ++i4) {
    sum += WaveReadLaneFirst(5u);
  }
  sum += WaveActiveSum(((uint)max((int)p1_g0[0][id % 2][id % 2], (int)id)));
  sum = sum * 31 + a1[0];
  shade = shade * 0.75 + a0[3];
  sum = sum * 31 + v3;
  sum = sum * 31 + p1_g0[1][1][1];
  shade = shade * 0.75 + a0[0];
  sum = sum * 31 + a1[2];
  v3 ^= sum;
  return v3;
}
[shader("vertex")] void p1_main(uint id : SV_VertexID, float3 place : PLACE, uint2 bones : BONES, out float4 position : SV_Position, out uint tag : TAG) {
  uint sum = id;
  float shade = gain;
  [loop] for (uint i10 = 0; i10 < 3; ++i10) {
    sum += ((id % (2654435761u | 1)) * ((uint)clamp(place[0], 0.0, 255.0)));
    shade += (mad((sqrt(abs((-1.5)))), (Image.SampleLevel(Linear, float2(place[1], shade), 0).g), place[1]));
  }
  float v11[4] = {0.0, shade, place[steps % 3], shade};
  uint3 v12 = uint3(sum, id, p1_g0[0][mode % 2][1]);
  uint3 c13 = v12;
  uint v14 = p1_f1(id, v11, c13, (floor(0.1)));
  v12 = c13;
  uint2x2 v15 = p1_f5(id, sum);
  for (uint i16 = 0; i16 < (steps & 3); ++i16) {
    [flatten] if (true) {
      place -= (select((float3(place[1], place[v14 % 3], v11[3]) < float3(0.0, 0.5, v11[3])), (floor(place)), float3(v11[v14 % 4], shade, place[1])));
    }
    if ((all(uint2(v12[2], bones[1]) & 3))) {
      sum += WaveActiveMax(v14);
      bones[1] = (mad(((uint)(mode == 0)), ((uint)(mode == 2)), (p1_g0[mode % 2][1][1] >> 32u)));
    }
    else {
      v11[steps % 4] += (max((shade * shade), (max(shade, shade))));
    }
  }
  if ((false && true)) {
    if (((((uint)max((int)p1_g0[mode % 2][0][0], (int)bones[1])) & 3) != 0)) {
      sum = v14;
      sum += WaveReadLaneFirst((v14 + keys[v14 % 2][id % 4]));
    }
  }
  sum = sum * 31 + p1_g0[0][0][0];
  sum = sum * 31 + p1_g0[1][1][1];
  sum = sum * 31 + v12[1];
  shade = shade * 0.75 + place[0];
  shade = shade * 0.75 + v11[3];
  sum = sum * 31 + p1_g0[0][0][1];
  tag = sum;
  position = float4(place, shade);
}
[shader("pixel")] void p2_main(uint id : TAG, float2 uv : UV, out float3 colour : SV_Target0, out uint tag : SV_Target1) {
  uint sum = id;
  float shade = gain;
  shade += Image.Sample(Linear, uv + (floor(uv))).r + ddx(uv.x * uv.y);
  switch ((id & sum) % 5) {
    case 0: {
      uint v3 = (firstbitlow((id ^ sum)));
      break;
    }
    case 1: case 3: {
      if (((min(shade, shade)) >= (floor(sun.colour.y)))) {
        if ((or((mode == 0), false))) discard;
        sum -= (((uint)((int)sum >> (int)(sum & 31))) << sum);
      }
      break;
    }
    default: {
      Totals.InterlockedAdd((2) * 4, (sum % (id | 1)));
      break;
    }
  }
  uint v4[4] = {id, sum, sum, id};
  float v5 = p2_f0(id, v4, true);
  v5 = (mad((floor(v5)), 0.1, (mad(shade, uv[1], 0.5))));
  sum = sum * 31 + v4[0];
  shade = shade * 0.75 + v5;
  sum = sum * 31 + v4[2];
  sum = sum * 31 + v4[1];
  shade = shade * 0.75 + uv[1];
  shade = shade * 0.75 + uv[0];
  tag = sum;
  colour = float3(uv, shade);
}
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
