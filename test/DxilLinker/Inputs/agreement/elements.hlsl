// dxc -T lib_6_x elements.hlsl -Fo elements.dxil
struct Bone { float weight, length; };
struct Flags { uint low : 4, high : 28; };
export float lengthOf(StructuredBuffer<Bone> bones) { return bones[1].length; }
export uint highOf(Flags flags) { return flags.high; }
