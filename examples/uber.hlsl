// dxc -T lib_6_x -I ../test/Inputs/link/material
// One entry for many materials: each feature is a member of a cbuffer, which dxlink can fix.
#include "library.hlsli"
cbuffer Features : register(b1) {
  bool parallax, normalMap, noise, packed, wet, cutout, snow, glow;
  uint shading;
};
[shader("pixel")] float4 uber(Pixel i) : SV_Target {
  float2 uv = i.uv;
  Surface s = newSurface(i.world, i.normal);
  if (parallax) uv = uvParallax(0, uv, viewVector(i.world), 0.04);
  if (normalMap) s.normal = toWorld(layerNormal(1, uv), i.normal, i.tangent);
  if (noise) s.albedo *= fromHue(fractalNoise(uv, 3));
  if (packed) applyPacked(s, layerColor(2, uv));
  if (wet) applyWetness(s, rain);
  if (cutout) alphaTest(layerColor(4, uv).a, screenDither(i.pos.xy));
  if (snow) applySnow(s, 0.5);
  if (glow) s.emissive = heatGlow(layerHeight(5, uv));
  s.albedo *= layerColor(0, uv).rgb;
  return float4(shadeSurface(s, shading, 4), 1);
}
