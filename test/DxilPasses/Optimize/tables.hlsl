// A local array that never changes is read from where its elements come from.
// REQUIRES: dxc
// RUN: %{dxc} -T lib_6_x -DHELPERS %s -Fo %t.helpers
// RUN: %{dxc} -T lib_6_x %s -Fo %t.shaders
// DEFINE: %{link} = dxlink -T ps_6_6 %t.helpers %t.shaders --check -E
#ifdef HELPERS
export float2 pick(float2 table[3], uint i) { return table[i % 3]; }
export float2 pickTwice(float2 table[3], uint i) {
  float2 first = table[i % 3];
  table[1] = 9;
  return first + table[i / 3 % 3];
}
export float2 pair(float x) { return float2(x, x * 2); }
#else
float2 pick(float2 table[3], uint i);
float2 pickTwice(float2 table[3], uint i);
float2 pair(float x);
cbuffer Lights { float4 before; float2 colours[3]; float4 a, b, c; };

// RUN: %{link} constants | FileCheck %s --check-prefix=CONSTANT
// RUN: %{link} constants | not grep alloca
// CONSTANT-DAG: internal constant [3 x float] [float 1.0{{.*}}, float 3.0{{.*}}, float 5.0
// CONSTANT-DAG: internal constant [3 x float] [float 2.0{{.*}}, float 6.0{{.*}}, float 1.0
[shader("pixel")] float2 constants(uint i : I) : SV_Target {
  float2 table[3] = {pair(1), pair(3), pair(5)};
  return pick(table, i);
}

// RUN: %{link} copied | FileCheck %s --check-prefix=COPIED --implicit-check-not=alloca
// RUN: %{link} copied --set 'colours[1]=7,8' | FileCheck %s --check-prefix=SET
// COPIED:      %[[ROW:.*]] = add i32 %{{.*}}, 1
// COPIED-NEXT: @dx.op.cbufferLoadLegacy.f32({{.*}}, i32 %[[ROW]])
// COPIED-NOT:  call {{.*}} @dx.op.cbufferLoadLegacy
// SET: float 7.0
[shader("pixel")] float2 copied(uint i : I) : SV_Target { return pick(colours, i); }

// These rows are no array, so a varying index would hide them from --set.
// RUN: %{link} gathered --set b=7,8,0,0 | FileCheck %s --check-prefix=GATHERED
// GATHERED: select i1 %{{.*}}, float 7.0
[shader("pixel")] float2 gathered(uint i : I) : SV_Target {
  float2 table[3] = {a.xy, b.xy, c.xy};
  return pick(table, i);
}

// RUN: %{link} changed | FileCheck %s --check-prefix=CHANGED
// CHANGED: select i1 %{{.*}}, float 9.0
[shader("pixel")] float2 changed(uint i : I) : SV_Target {
  float2 table[3] = {pair(1), pair(3), pair(5)};
  return pickTwice(table, i);
}
#endif
