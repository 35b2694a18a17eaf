// dxc -T lib_6_x
// All five stages. SCALE is as constant as TINT, but leads to the position.
cbuffer Camera { float4x4 viewProjection; float detail; };

struct Point {
  float3 world : WORLD;
  float3 unread : UNREAD;
  float scale : SCALE;
  float tint : TINT;
  float2 uv : TEXCOORD0;
  float2 sameUv : TEXCOORD1;
  float edge : EDGE;
};
struct Patch {
  float edges[3] : SV_TessFactor;
  float inside : SV_InsideTessFactor;
  float4 unread : CENTER;
  float shade : SHADE;
  float glow : GLOW;
};
struct Corner {
  float4 position : SV_Position;
  float3 unread : UNREAD;
  float2 uv : TEXCOORD0;
  float2 sameUv : TEXCOORD1;
  float tint : TINT;
  float shade : SHADE;
};

[shader("vertex")] Point vs(float3 p : POSITION, float2 uv : TEXCOORD) {
  Point o = {p, exp2(p), 3, 0.5, uv, uv, 2};
  return o;
}

Patch constants(const OutputPatch<Point, 3> points) {
  Patch o;
  [unroll] for (int i = 0; i < 3; ++i)
    o.edges[i] = points[i].edge * detail;
  o.inside = detail;
  o.unread = points[0].unread.xyzz + points[1].unread.xyzz;
  o.shade = points[1].sameUv.x;
  o.glow = points[2].tint * 4;
  return o;
}

[shader("hull")] [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("constants")]
Point hs(InputPatch<Point, 3> points, uint i : SV_OutputControlPointID) { return points[i]; }

#define BLEND(f) (points[0].f * at.x + points[1].f * at.y + points[2].f * at.z)
[shader("domain")] [domain("tri")]
Corner ds(Patch patch, float3 at : SV_DomainLocation, const OutputPatch<Point, 3> points) {
  Corner o;
  o.position = mul(viewProjection, float4(BLEND(world) * points[0].scale * 7, 1));
  o.unread = BLEND(unread) + patch.unread.xyz;
  o.uv = BLEND(uv);
  o.sameUv = BLEND(sameUv);
  o.tint = points[0].tint + patch.glow;
  o.shade = patch.shade;
  return o;
}

[shader("geometry")] [maxvertexcount(3)]
void gs(triangle Corner corners[3], inout TriangleStream<Corner> stream) {
  for (int i = 0; i < 3; ++i)
    stream.Append(corners[2 - i]);
}

[shader("pixel")] float4 ps(Corner i) : SV_Target {
  return float4(i.uv.x, i.sameUv.y * i.uv.y, i.tint, i.shade * i.sameUv.x);
}
