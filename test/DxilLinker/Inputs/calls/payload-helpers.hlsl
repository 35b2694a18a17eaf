// dxc -T lib_6_x -disable-payload-qualifiers payload-helpers.hlsl -Fo payload-helpers.dxil
#include "payload.hlsli"
export void cutOut(inout Payload p, float alpha) {
  if (alpha < 0.5) { p.layers = 77; p.frame._m01 = 4; IgnoreHit(); }
  p.alpha = alpha;
}
export void cutLayers(inout uint layers, float alpha) {
  if (alpha < 0.5) { layers = 77; AcceptHitAndEndSearch(); }
}
export void cutTint(inout float3 tint, float alpha) {
  if (alpha < 0.5) { tint.y = 77; IgnoreHit(); }
}
export void cutAlone(float alpha) {
  if (alpha < 0.5) IgnoreHit();
}
