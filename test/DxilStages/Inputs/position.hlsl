// dxc -T vs_6_0 -E vs -Od -Fo position.vs.dxil
// dxc -T ps_6_0 -E ps -Fo position.ps.dxil
// Without optimisation, so that the position is one that any optimiser would rewrite.
cbuffer Settings { float lift; bool glows; };

float4 vs(float4 p : POSITION, out float unread : UNREAD, out float glow : GLOW) : SV_Position {
  float height = p.y * 3 * 5 + lift;
  unread = sqrt(height);
  glow = 0;
  [branch] if (glows)
    glow = exp2(height);
  return float4(p.x + p.z - p.z, height, p.z * p.w, p.z * p.w);
}

float4 ps(float unread : UNREAD, float glow : GLOW) : SV_Target { return glow; }
