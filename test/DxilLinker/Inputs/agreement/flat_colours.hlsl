// dxc -T lib_6_6 flat_colours.hlsl -Fo flat_colours.dxil
groupshared float3 colours[8];
RWStructuredBuffer<float> result : register(u0);
void paint(uint i);
[shader("compute")] [numthreads(8, 1, 1)] void main(uint t : SV_GroupIndex) {
  paint(t);
  GroupMemoryBarrierWithGroupSync();
  result[t] = colours[7 - t].y;
}
