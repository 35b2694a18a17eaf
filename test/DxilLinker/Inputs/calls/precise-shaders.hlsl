// dxc -T lib_6_x precise-shaders.hlsl -Fo precise-shaders.dxil
struct Pair { float first, second; };
float snap(float x);
float snapLane(float2 x);
float snapElement(float x[4], uint i);
float snapIf(bool wanted, float x);
void blend(float a, float b, float c, out float result);
float weigh(float a, float b, float c);
Pair pair(float a, float b);
float2x2 square(float a, float b);
bool inside(float x);
int quantise(float x);
float kept(float x, inout float y);
#define PIXEL(name) [shader("pixel")] float name(float4 v : V) : SV_Target
PIXEL(argument) { return snap(v.x * v.y + v.z); }
PIXEL(result) { return snap(weigh(v.x, v.y, v.z)); }
PIXEL(element) { float x[4] = { v.x * v.y, v.y * v.z, v.z, v.w }; return snapElement(x, v.w); }
PIXEL(condition) { return snapIf(v.x * v.y > v.z, v.w); }
PIXEL(outParameter) { float blended; blend(v.x, v.y, v.z, blended); precise float sum = blended + v.w; return sum; }
PIXEL(outAlone) { precise float blended; blend(v.x, v.y, v.z, blended); return blended; }
PIXEL(member) { precise Pair p = pair(v.x, v.y); return p.first; }
PIXEL(element2x2) { precise float2x2 m = square(v.x, v.y); return m._m11; }
PIXEL(boolean) { precise float r = v.x * v.y; if (inside(v.z)) r = r * v.w + 1; return r; }
PIXEL(integer) { precise int r = quantise(v.x); return r; }
PIXEL(notInlined) { float y = v.y * v.z; float x = kept(v.x, y); precise float r = x + y; return r; }

PIXEL(onlyOneLane) { return snapLane(float2(v.x * v.y, v.z / v.w)); }
