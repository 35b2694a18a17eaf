// dxc -T cs_6_6
Texture2D<float> heights : register(t0);
Texture2DArray<int2> layers : register(t1);
Texture2D<float> depths : register(t2);
SamplerState smooth : register(s0);
SamplerComparisonState nearer : register(s1);
RWStructuredBuffer<float> results : register(u0);
RWTexture2D<unorm float4> picture : register(u1);
RWTexture2D<int> sums : register(u2);
RWTexture2D<uint64_t> wide : register(u3);
static uint next;
void put(float value) { results[next++] = value; }
[numthreads(4, 4, 1)]
void main(uint2 id : SV_DispatchThreadID, uint index : SV_GroupIndex) {
  next = index * 12;
  float2 corner = (id + 1) / 4.0, centre = (id + 0.5) / 4;
  put(heights.Load(int3(id, 0), int2(1, -1)));
  put(heights.Load(int3(id, id.x)));
  put(layers[uint3(id & 1, id.x)].y);
  put(heights.SampleLevel(smooth, corner, 0));
  put(heights.Sample(smooth, centre, int2(-1, 2)));
  put(heights.SampleGrad(smooth, centre, 0, 0));
  put(heights.Gather(smooth, corner).y);
  put(depths.SampleCmpLevelZero(nearer, centre, 0.5));
  uint width, height, count, levels;
  layers.GetDimensions(0, width, height, count, levels);
  put(width * 1000 + height * 100 + count * 10 + levels);
  put(ddx_fine(heights[id])); put(ddy_fine(heights[id]));
  put(QuadReadAcrossY(heights[id]));
  picture[id] = float4(id / 3.0, 0, 1);
  InterlockedAdd(sums[id / 2], -(int)index);
  InterlockedMax(wide[uint2(id.x, 0)], (uint64_t)id.y << 40 | index);
}
