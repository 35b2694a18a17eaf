// Math that only looks precise, or that cannot be.
// REQUIRES: dxc
// RUN: %{dxc} -T lib_6_x -DHELPERS %s -Fo %t.helpers
// RUN: %{dxc} -T lib_6_x %s -Fo %t.shaders
// DEFINE: %{link} = dxlink -T ps_6_6 %t.helpers %t.shaders --check -E
#ifdef HELPERS
export float twice(float x) { return x * 2; }
export float root(float x) { return sqrt((min16float)x); }
#else
float twice(float x);
float root(float x);
float2 size;
float zoom;

// DXC drops `fast` where it takes one lane of vector math.
// RUN: %{dxc} -dumpbin %t.shaders | grep "= fmul float"
// RUN: %{link} lane | not grep dx.precise
[shader("pixel")] float lane(float2 uv : UV) : SV_Target {
  return twice((twice(zoom * 3) * uv * size - 1.5).x);
}

// The validator refuses a precise call of minimum precision.
// RUN: %{link} minimum | FileCheck %s
// CHECK: @dx.op.unary.f16(i32 24, half %{{[0-9]+}}){{ *(;.*)?$}}
[shader("pixel")] float minimum(float x : X) : SV_Target {
  precise float result = root(x) * x;
  return result;
}
#endif
