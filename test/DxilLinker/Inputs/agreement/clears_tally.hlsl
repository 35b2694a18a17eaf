// dxc -T lib_6_x clears_tally.hlsl -Fo clears_tally.dxil
groupshared uint tally;
RWStructuredBuffer<uint> result : register(u0);
uint takeTicket();
[shader("compute")] [numthreads(8, 1, 1)] void main(uint t : SV_GroupIndex) {
  tally = 0;
  GroupMemoryBarrierWithGroupSync();
  result[t] = takeTicket();
}
