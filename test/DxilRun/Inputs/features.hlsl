// dxc -T lib_6_x -enable-16bit-types
RWStructuredBuffer<float> results : register(u0);
Texture2D<float> image : register(t0);
TextureCube<float> cube : register(t1);
Texture2DMS<float> many : register(t2);
RaytracingAccelerationStructure scene : register(t3);
StructuredBuffer<float> numbers : register(t4);
SamplerState filtering : register(s0);
#define SHADER(name, x, y) [shader("compute")] [numthreads(x, y, 1)] \
  void name(uint2 at : SV_GroupThreadID, uint id : SV_GroupIndex)

SHADER(levels, 4, 1) { results[id] = image.SampleLevel(filtering, 0.25, id * 0.25); }
SHADER(implicit_level, 2, 2) {
  results[id] = image.CalculateLevelOfDetail(filtering, at * numbers[0]);
}
SHADER(addressing, 8, 1) {
  results[id] = image.SampleLevel(filtering, float2(id * 0.5 - 1.25, 0.25), 0);
}
[RootSignature("DescriptorTable(SRV(t0)), UAV(u0), StaticSampler(s0, addressU = TEXTURE_ADDRESS_BORDER,"
               "borderColor = STATIC_BORDER_COLOR_OPAQUE_WHITE, filter = FILTER_MIN_MAG_MIP_POINT)")]
SHADER(static_sampler, 2, 1) { results[id] = image.SampleLevel(filtering, float2(id + 0.75, 0), 0); }
SHADER(faces, 7, 1) {
  float3 directions[] = {1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 1, 0, 1};
  results[id] = cube.SampleLevel(filtering, directions[id], 0);
}
SHADER(samples, 4, 1) { results[id] = many.Load(int2(1, 0), id) + many.GetSamplePosition(id).x; }
SHADER(heaps, 1, 1) {
  Texture2D<float> own = ResourceDescriptorHeap[7];
  SamplerState with = SamplerDescriptorHeap[7];
  results[0] = own.SampleLevel(with, 0.5, 0);
}
SHADER(tiles, 4, 1) {
  uint status;
  results[id] = numbers.Load(id, status) + (CheckAccessFullyMapped(status) ? 0 : 100);
}
SHADER(square_quads, 4, 2) { results[id] = QuadReadAcrossY(float(id)) + ddx(at.x * at.x * 100.0); }
SHADER(denormals, 1, 1) { results[0] = numbers[0] * numbers[1]; results[1] = numbers[0]; }

SHADER(rays, 4, 1) {
  RayDesc ray = {float3(id * 2 + 0.25, 0.5, 0), 0, float3(0, 0, 1), 100};
  RayQuery<RAY_FLAG_NONE> query;
  query.TraceRayInline(scene, numbers[0], 1, ray);
  while (query.Proceed())
    query.CommitProceduralPrimitiveHit(7);
  results[id * 4] = query.CommittedStatus();
  results[id * 4 + 1] = query.CommittedRayT();
  if (query.CommittedStatus() != COMMITTED_NOTHING)
    results[id * 4 + 2] = query.CommittedInstanceID();
  if (query.CommittedStatus() == COMMITTED_TRIANGLE_HIT)
    results[id * 4 + 3] = query.CommittedTriangleBarycentrics().y;
}

// The lanes that leave in one round of the loop count each other.
SHADER(breaks, 8, 1) {
  for (uint round = 0;; ++round)
    if (round == id / 3) {
      results[id] = WaveActiveCountBits(true);
      break;
    }
  results[id] += 10 * WaveActiveCountBits(true);
}
SHADER(wide_waves, 128, 1) {
  uint4 high = WaveActiveBallot(id >= 100);
  uint before = WavePrefixSum(1), read = WaveReadLaneAt(id, WaveGetLaneCount() - 2);
  if (id == 127) {
    results[0] = countbits(high.w);
    results[1] = before;
    results[2] = read;
  }
}
[WaveSize(8, 64, 16)] SHADER(sized, 1, 1) { results[0] = WaveGetLaneCount(); }

groupshared float shared_list[4];
float2 mix_up(inout float2x2 m, StructuredBuffer<float> from, uint id);
SHADER(calls, 4, 1) {
  shared_list[id] = id;
  GroupMemoryBarrierWithGroupSync();
  float2x2 m = {1, 2, 3, 4};
  results[id] = mix_up(m, numbers, id).y + m[1][0] * 1000;
}
