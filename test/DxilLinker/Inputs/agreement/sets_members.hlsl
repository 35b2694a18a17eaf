// dxc -T lib_6_x sets_members.hlsl -Fo sets_members.dxil
struct Tile { uint count; uint items[2]; };
groupshared Tile tile;
export void fill(uint t) { tile.count = 5; tile.items[t] = t; }
