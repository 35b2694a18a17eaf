// dxc -T lib_6_x
struct Base { float glow; };
struct Light : Base { float3 color; int2 cells[2]; };
cbuffer Scene {
  float4 probe[3];
  float2x3 columns;
  row_major float2x3 rows;
  row_major float1x2 flat[2];
  float grid[2][3];
  Light lights[2];
  double3 wide;
  min16float small;
  uint pick;
};
ConstantBuffer<Light> sun;
RWStructuredBuffer<float4> result;

#define SHADER(name, value) [shader("compute")] [numthreads(1, 1, 1)] void name() { result[0] = value; }
SHADER(ofProbe, probe[1])
SHADER(ofColumns, float4(columns[0], columns[1].x))
SHADER(ofRows, float4(rows[0], rows[1].x))
SHADER(ofArrays, float4(flat[1][0], grid[0][2], grid[1][0]))
SHADER(ofLight, float4(lights[1].glow, lights[1].color.z, lights[1].cells[1]))
SHADER(ofOthers, float4((float)wide.z, small, sun.glow, sun.color.y))
SHADER(ofPicked, probe[pick])
