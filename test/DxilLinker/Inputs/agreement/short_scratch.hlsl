// dxc -T lib_6_x short_scratch.hlsl -Fo short_scratch.dxil
groupshared uint scratch[16];
RWStructuredBuffer<uint> result : register(u0);
uint neighbour(uint thread, uint value);
[shader("compute")] [numthreads(16, 1, 1)] void main(uint t : SV_GroupIndex) {
  scratch[t] = t;
  uint n = neighbour(t, t * 3);
  result[t] = scratch[15 - t] + n;
}
