// dxc -T lib_6_x mesh.hlsl -Fo mesh.dxil
struct Ticket { float3 centre; float4 planes[2]; };
struct Vertex { float4 position : SV_Position; };
float plane(Ticket ticket, uint i);
[shader("mesh")] [outputtopology("triangle")] [numthreads(3, 1, 1)]
void main(uint t : SV_GroupIndex, in payload Ticket ticket, out vertices Vertex v[3], out indices uint3 tri[1]) {
  SetMeshOutputCounts(3, 1);
  v[t].position = plane(ticket, t);
  tri[0] = uint3(0, 1, 2);
}
