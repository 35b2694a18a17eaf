// dxc -T lib_6_x colours.hlsl -Fo colours.dxil
groupshared float3 colours[8];
export void paint(uint i) { colours[i] = float3(1, 2, 3); }
