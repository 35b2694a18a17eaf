// dxc -T lib_6_x other_elements.hlsl -Fo other_elements.dxil
struct Bone { float weight, length, twist; };
struct Flags { uint low : 8, high : 24; };
StructuredBuffer<Bone> skeleton : register(t0);
float lengthOf(StructuredBuffer<Bone> bones);
uint highOf(Flags flags);
[shader("pixel")] float buffer() : SV_Target { return lengthOf(skeleton); }
[shader("pixel")] uint bits() : SV_Target { Flags flags = { 1, 2 }; return highOf(flags); }
