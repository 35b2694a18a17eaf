// dxc -T lib_6_x -Zpr by_value.hlsl -Fo by_value.dxil
groupshared float2x2 frame[2];
export float corner(float2x2 m) { return m._m01; }
export void putRow(inout float1x3 m) { m._m01 = 9; }
export float sharedCorner() { return frame[1]._m01; }
