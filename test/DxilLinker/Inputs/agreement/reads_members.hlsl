// dxc -T lib_6_x reads_members.hlsl -Fo reads_members.dxil
struct Tile { uint count; uint items[2]; };
groupshared Tile tile;
RWStructuredBuffer<uint> result : register(u0);
void fill(uint t);
[shader("compute")] [numthreads(2, 1, 1)] void main(uint t : SV_GroupIndex) { fill(t); result[t] = tile.count + tile.items[t]; }
