// dxc -T lib_6_x -enable-16bit-types
groupshared float shared_list[4];
cbuffer Constants : register(b0) { float given; };
static float scale = given * 2;
export float2 mix_up(inout float2x2 m, StructuredBuffer<float> from, uint id) {
  m = transpose(m);
  return float2(0, from[id] * scale + shared_list[3 - id]);
}
