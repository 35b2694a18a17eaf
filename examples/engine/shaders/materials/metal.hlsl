#include "surface.hlsli"

Texture2D<float4> scratches : register(t0);
SamplerState bilinear : register(s0);

export Surface evaluateMaterial(float2 uv) {
  float4 texel = scratches.Sample(bilinear, uv);
  Surface surface = {texel.rgb, texel.a};
  return surface;
}
