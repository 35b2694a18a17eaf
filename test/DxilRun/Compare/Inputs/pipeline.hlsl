// dxc -T vs_6_0 -E vertex -Fo pipeline.vs.dxil
// dxc -T ps_6_0 -E pixel -Fo pipeline.ps.dxil
// dxc -T vs_6_0 -E vertex -D TRIMMED -Fo trimmed.vs.dxil
// dxc -T ps_6_0 -E pixel -D TRIMMED -Fo trimmed.ps.dxil
// TRIMMED drops an output that is not read, and moves a constant to the pixel shader.
struct Vertex {
  float4 position : SV_Position;
#ifndef TRIMMED
  float4 unread : UNREAD;
  float fog : FOG;
#endif
  float2 uv : UV;
};
Texture2D image;
SamplerState linearly;

Vertex vertex(float4 position : POSITION, float2 uv : UV) {
  Vertex result;
  result.position = position;
  result.uv = uv * 2;
#ifndef TRIMMED
  result.unread = position + 1;
  result.fog = 0.3;
#endif
  return result;
}

float4 pixel(Vertex input) : SV_Target {
#ifdef TRIMMED
  return image.Sample(linearly, input.uv) + 0.3;
#else
  return image.Sample(linearly, input.uv) + input.fog;
#endif
}
