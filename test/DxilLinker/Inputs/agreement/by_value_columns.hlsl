// dxc -T lib_6_x -Zpc by_value_columns.hlsl -Fo by_value_columns.dxil
groupshared float2x2 frame[2];
RWStructuredBuffer<float> result : register(u0);
float corner(float2x2 m);
void putRow(inout float1x3 m);
float sharedCorner();
[shader("pixel")] float2 values() : SV_Target { float1x3 m = 0; putRow(m); return float2(corner(float2x2(1, 2, 3, 4)), m._m01); }
[shader("compute")] [numthreads(1, 1, 1)] void memory() { frame[1] = float2x2(1, 2, 3, 4); result[0] = sharedCorner(); }
