// dxc -T lib_6_x precise-helpers.hlsl -Fo precise-helpers.dxil
struct Pair { float first, second; };
groupshared float parked;
export float snap(float x) { precise float snapped = x + 1024; return snapped; }
export float snapLane(float2 x) { precise float snapped = x.x + 1024; return snapped + x.y; }
export float snapElement(float x[4], uint i) { precise float snapped = x[i] + 1024; return snapped; }
export float snapIf(bool wanted, float x) { precise float snapped = x; [branch] if (wanted) snapped = sqrt(x); return snapped; }
export void blend(float a, float b, float c, out float result) { result = a * b + c; }
export float weigh(float a, float b, float c) { return mad(a, b, c) * c; }
export Pair pair(float a, float b) { Pair p = { a * b + a, a * b - b }; return p; }
export float2x2 square(float a, float b) { return float2x2(a * b + a, a, b, a * b - b); }
export bool inside(float x) { return x * x + x > 1; }
export int quantise(float x) { return x * x + x; }
[noinline] export float kept(float x, inout float y) { y = y * x + x; return x * x + x; }
