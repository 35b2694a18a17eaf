// dxc -T lib_6_6 reads_pair.hlsl -Fo reads_pair.dxil
groupshared uint2 pair;
RWStructuredBuffer<uint> result : register(u0);
uint exchange(uint i);
[shader("compute")] [numthreads(1, 1, 1)] void main(uint group : SV_GroupID) { exchange(group); result[0] = pair.y; }
