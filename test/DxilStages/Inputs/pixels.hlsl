// dxc -T lib_6_6 -enable-16bit-types
// Pairs of a vertex and a pixel shader, about how an input is read.
cbuffer Settings { uint row; float level; };
RWByteAddressBuffer log;

struct Sampled {
  float4 position : SV_Position;
  sample float2 uv : TEXCOORD0;
  sample float one : TEXCOORD1;
  float3 color : COLOR;
};
[shader("vertex")] Sampled sampled(float4 p : POSITION) {
  Sampled o = {p, cos(p.xy), 1, p.zyx};
  return o;
}
[shader("pixel")] float4 readsNoSample(Sampled i) : SV_Target { return i.color.rgbb; }
[shader("pixel")] float4 readsSample(Sampled i) : SV_Target { return i.one; }
[shader("pixel")] float4 readsIndex(Sampled i, uint index : SV_SampleIndex) : SV_Target {
  return index;
}

struct Pulled {
  float4 position : SV_Position;
  float4 unread : UNREAD;
  float4 a : A;
  float2 b : B;
  nointerpolation float3 corner : CORNER;
};
[shader("vertex")] Pulled pulled(float4 p : POSITION) {
  Pulled o = {p, p * 2, p.x, p.y, 3, p.w, p.yz, p.x, 7, p.z};
  return o;
}
[shader("pixel")] float4 pulls(Pulled i) : SV_Target {
  return float4(EvaluateAttributeCentroid(i.a.w), EvaluateAttributeAtSample(i.a.z, row),
                EvaluateAttributeSnapped(i.b.x, int2(1, 2)) + i.a.y,
                GetAttributeAtVertex(i.corner, 2).z * GetAttributeAtVertex(i.corner, 1).y);
}

struct Special {
  float4 position : SV_Position;
  float3 smooth : SMOOTH;
  nointerpolation float3 flat : FLAT;
  float sometimes : SOMETIMES;
  float either : EITHER;
};
[shader("vertex")] void special(float4 p : POSITION, out Special o) {
  o.position = p;
  o.smooth = o.flat = float3(1.#INF, asfloat(1), 2);
  [branch] if (p.x > level) {
    o.sometimes = 4;
    o.either = 5;
  } else {
    o.either = 6;
  }
}
[shader("pixel")] void showsSpecial(Special i, out float4 a : SV_Target0, out float4 b : SV_Target1) {
  a = float4(i.smooth, i.sometimes);
  b = float4(i.flat, i.either);
}

struct Narrow {
  float4 position : SV_Position;
  half2 a : A;
  float4 unread : UNREAD;
  float b : B;
  half2 c : C;
  uint16_t d : D;
  uint e : E;
  half f : F;
};
[shader("vertex")] Narrow narrow(float4 p : POSITION, uint id : SV_VertexID) {
  Narrow o = {p, (half2)p.xy, p * 3, p.z, (half2)p.zw, (uint16_t)id, id, 0.5h};
  return o;
}
[shader("pixel")] float4 readsNarrow(Narrow i) : SV_Target {
  return float4(i.a * i.f, i.c) + i.b + i.d + i.e;
}

struct Triples {
  float4 position : SV_Position;
  float3 a : TEXCOORD0;
  float3 b : TEXCOORD1;
  float2 c : TEXCOORD2;
};
[shader("vertex")] Triples triples(float4 p : POSITION) {
  Triples o = {p, p.xyz * 2, p.xyz * 3, p.xy * 5};
  return o;
}
[shader("pixel")] float4 readsTriples(Triples i) : SV_Target {
  return float4(i.a + i.b, i.c.x - i.c.y);
}

struct Arrays {
  float4 position : SV_Position;
  float4 unread : UNREAD;
  float4 indexed[3] : INDEXED;
  float4 plain[3] : PLAIN;
  float2 ones[2] : ONES;
};
[shader("vertex")] void arrays(float4 p : POSITION, out Arrays o) {
  o.position = o.unread = p;
  [unroll] for (int k = 0; k < 3; ++k) {
    o.indexed[k] = p + k + 1;
    o.plain[k] = p * (k + 2);
  }
  o.ones[0] = o.ones[1] = 1;
}
[shader("pixel")] float4 indexes(Arrays i) : SV_Target {
  return float4(i.indexed[row % 3].yw, i.plain[2].z, i.ones[row & 1].x);
}

[shader("pixel")] float4 overshoots(Arrays i) : SV_Target {
  uint k = i.ones[0].x * 7;
  [branch] if (k < row % 3)
    return i.indexed[k];
  return 0;
}

[shader("vertex")] float4 fills(float4 p : POSITION, out float4 unread : UNREAD,
                                out float4 rows[3] : ROW) : SV_Position {
  [loop] for (uint k = 0; k < 3; ++k)
    rows[k] = p * k;
  return unread = p;
}
[shader("pixel")] float4 picks(float4 unread : UNREAD, float4 a : ROW0, centroid float4 b : ROW1,
                               noperspective float4 c : ROW2) : SV_Target {
  return float4(b.y, c.y, c.w, 1);
}

[shader("vertex")] float4 forgets(float4 p : POSITION, out float2 part : PART,
                                  out float none : NONE) : SV_Position {
  part.x = p.x;
  return p;
}
[shader("pixel")] float4 readsPart(float2 part : PART) : SV_Target { return part.xyxy; }
[shader("pixel")] float4 readsNone(float none : NONE) : SV_Target { return none; }
[shader("pixel")] float4 readsMore(float3 part : PART) : SV_Target { return part.z; }
[shader("pixel")] float4 readsInteger(uint2 part : PART) : SV_Target { return part.x; }
[shader("pixel")] float4 readsOthers(float a : PART1, float b : TANGENT) : SV_Target { return a; }

Texture2D<float4> sparse;
SamplerState smooth;
[shader("pixel")] float4 findsMappedLevel(float2 part : PART) : SV_Target {
  for (float level = 0;; ++level) {
    uint status;
    float4 color = sparse.SampleLevel(smooth, part.xx, level, 0, status);
    if (CheckAccessFullyMapped(status))
      return color;
  }
}

[shader("vertex")] float4 stereo(float4 p : POSITION, uint view : SV_ViewID,
                                 out float4 unread : UNREAD, out float eye : EYE) : SV_Position {
  unread = p * view;
  eye = p.y + view;
  return p;
}
[shader("pixel")] float4 readsEye(float4 unread : UNREAD, float eye : EYE) : SV_Target {
  return eye;
}
