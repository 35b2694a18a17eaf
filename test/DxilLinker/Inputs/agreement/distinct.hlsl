// dxc -T lib_6_7 distinct.hlsl -Fo distinct.dxil
RWStructuredBuffer<uint> first : register(u0);
void put(uint index);
[shader("compute")] [numthreads(1, 1, 1)] void alone() { first[0] = 1; }
[shader("compute")] [numthreads(1, 1, 1)] void calling() { first[0] = 1; put(0); }
