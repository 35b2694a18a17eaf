// dxc -T lib_6_x
// VALUE and FACE get one value, but one is of a vertex and one of a primitive.
struct Payload { float4 offset; };
struct Vertex {
  float4 position : SV_Position;
  float4 unread : UNREAD;
  nointerpolation float value : VALUE;
  float2 uv : TEXCOORD0;
  float2 sameUv : TEXCOORD1;
};
struct Primitive {
  float4 unread : NORMAL;
  float face : FACE;
  uint material : MATERIAL;
  uint id : SV_PrimitiveID;
  bool culled : SV_CullPrimitive;
};
StructuredBuffer<float4> positions;
StructuredBuffer<float4> normals;

[shader("amplification")] [numthreads(1, 1, 1)] void as(uint group : SV_GroupID) {
  Payload payload = {positions[group]};
  DispatchMesh(1, 1, 1, payload);
}

[shader("mesh")] [numthreads(16, 1, 1)] [outputtopology("triangle")]
void ms(uint i : SV_GroupIndex, in payload Payload payload, out vertices Vertex vertices[16],
        out indices uint3 triangles[16], out primitives Primitive primitives[16]) {
  SetMeshOutputCounts(16, 16);
  float4 p = positions[i] + payload.offset;
  Vertex v = {p, normals[i], p.x, p.yz, p.yz};
  vertices[i] = v;
  triangles[i] = (i + uint3(0, 1, 2)) % 16;
  Primitive f = {normals[i + 16], p.x, 3, i, p.w < 0};
  primitives[i] = f;
}

[shader("pixel")] float4 ps(Vertex v, nointerpolation float face : FACE, uint material : MATERIAL,
                            uint id : SV_PrimitiveID, bool front : SV_IsFrontFace) : SV_Target {
  return float4(v.uv * v.sameUv.yx, v.value - face, material + id + front);
}
