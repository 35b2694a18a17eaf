// dxc -T lib_6_x -Zi -Qembed_debug -Od -Fo statics.dxil
static float4 base = float4(1, 2, 3, 4);
static float4 doubled = base * 2;
[shader("pixel")] float4 main() : SV_Target { return doubled; }
