// dxc -T gs_6_0 -E gs -Fo streams.gs.dxil
// dxc -T ps_6_0 -E ps -Fo streams.ps.dxil
// dxc -T gs_6_0 -E second -Fo streams.second.dxil
// dxc -T gs_6_0 -E either -Fo streams.either.dxil
// Stream 1 is for stream output. EARLY and LATE are equal in the first vertex only.
struct Drawn {
  float4 position : SV_Position;
  float4 unread : UNREAD;
  float early : EARLY;
  float late : LATE;
  float same : SAME;
  uint layer : SV_RenderTargetArrayIndex;
};
struct Saved {
  float3 velocity : VELOCITY;
  float age : UNREAD;
};

[maxvertexcount(3)]
void gs(point float4 p[1] : POSITION, inout PointStream<Drawn> drawn,
        inout PointStream<Saved> saved) {
  Drawn d = {p[0], p[0] * 2, p[0].x, p[0].x, p[0].x, 1};
  drawn.Append(d);
  d.late = p[0].y;
  drawn.Append(d);
  Saved s = {p[0].zyx, 0};
  saved.Append(s);
}

[maxvertexcount(2)]
void second(point float4 p[1] : POSITION, inout PointStream<Saved> saved,
            inout PointStream<Drawn> drawn) {
  Saved s = {p[0].zyx, 0};
  saved.Append(s);
  Drawn d = {p[0], p[0] * 2, p[0].x, p[0].y, p[0].x, 1};
  drawn.Append(d);
}

[maxvertexcount(2)]
void either(point float4 p[1] : POSITION, inout PointStream<Drawn> a, inout PointStream<Drawn> b) {
  Drawn d = {p[0], p[0] * 2, 1, 1, 1, 1};
  a.Append(d);
  d.late = 2;
  b.Append(d);
}

float4 ps(float4 position : SV_Position, float4 unread : UNREAD, float early : EARLY,
          float late : LATE, float same : SAME) : SV_Target {
  return float4(early, late, same, 1);
}
