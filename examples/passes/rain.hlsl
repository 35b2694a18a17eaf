// dxc -T ps_6_0 rain.hlsl -Fo rain.dxil
cbuffer Weather { bool rain; };
Texture2D<float> puddles;
float main(float dry : DRY, nointerpolation uint2 at : AT) : SV_Target {
  return rain ? dry * puddles[at] : dry;
}
