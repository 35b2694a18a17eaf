// dxc -T lib_6_x counts.hlsl -Fo counts.dxil
struct Vertex { float4 position : SV_Position; };
StructuredBuffer<float4> corners : register(t0);
#define MESH(name) [shader("mesh")] [outputtopology("triangle")] [numthreads(3, 1, 1)] \
  void name(uint t : SV_GroupIndex, uint group : SV_GroupID, out vertices Vertex v[3], out indices uint3 tri[1])
MESH(either) {
  if (group % 3 == 0) { SetMeshOutputCounts(0, 0); return; }
  float4 corner = corners[t];
  SetMeshOutputCounts(3, 1);
  v[t].position = corner;
  tri[0] = uint3(0, 1, 2);
}
MESH(both) {
  if (group % 3 == 0) SetMeshOutputCounts(0, 0);
  SetMeshOutputCounts(3, 1);
  v[t].position = corners[t];
  tri[0] = uint3(0, 1, 2);
}
