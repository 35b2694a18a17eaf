#include "lighting.hlsli"

cbuffer Sky : register(b1) {
  float3 toSun;
  float fogDensity;
  float3 fogColor;
};

export float3 shade(Surface surface, float3 normal, float3 toEye) {
  float gloss = exp2(10 * (1 - surface.roughness));
  float highlight = pow(saturate(dot(normal, normalize(toSun + toEye))), gloss);
  return (surface.albedo + highlight) * saturate(dot(normal, toSun));
}

export float3 applyFog(float3 color, float distance) {
  return lerp(fogColor, color, exp2(-fogDensity * distance));
}
