// dxc -T ps_6_6 -E p2_main -no-warnings -disable-lifetime-markers
struct Light { float3 colour; uint flags; float2x2 spin; };
cbuffer Frame { uint mode; float gain; uint steps; uint4 keys[2]; float2x3 basis; Light sun; };
StructuredBuffer<Light> Lights;
ByteAddressBuffer Words;
Buffer<uint> Tables[4];
Texture2D<float4> Image;
SamplerState Linear;
RWStructuredBuffer<uint> Results;
RWByteAddressBuffer Totals;
float p2_f0(uint id, in uint a0[4], in bool a1);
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
