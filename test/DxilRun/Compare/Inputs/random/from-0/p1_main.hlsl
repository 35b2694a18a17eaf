// dxc -T vs_6_6 -E p1_main -no-warnings -disable-lifetime-markers
struct Light { float3 colour; uint flags; float2x2 spin; };
cbuffer Frame { uint mode; float gain; uint steps; uint4 keys[2]; float2x3 basis; Light sun; };
StructuredBuffer<Light> Lights;
ByteAddressBuffer Words;
Buffer<uint> Tables[4];
Texture2D<float4> Image;
SamplerState Linear;
RWStructuredBuffer<uint> Results;
RWByteAddressBuffer Totals;
uint p1_f1(uint id, in float a0[4], out uint3 a1, in float a2);
uint2x2 p1_f5(uint id, out uint a0);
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
