// What needs a shader's metadata, or the code that DXC makes of an idiom.
// REQUIRES: dxc
// RUN: %{dxc} -T lib_6_6 %s -Fo %t.dxil
// DEFINE: %{link} = dxlink %t.dxil --check
cbuffer Constants { float3 axis; float scale; uint blur; };
RWStructuredBuffer<float> data;
Texture2D<float> image;
groupshared float row[8];

// The position is not regrouped, though the same math for another output is.
// RUN: %{link} -T vs_6_6 -E position | FileCheck %s --check-prefix=POSITION
// POSITION:      %[[DEPTH:.*]] = call float @dx.op.dot3
// POSITION-NEXT: @dx.op.storeOutput.f32({{.*}}, float %[[DEPTH]])
// POSITION:      %[[DOT:.*]] = call float @dx.op.dot3
// POSITION-NEXT: fmul fast float %[[DOT]],
[shader("vertex")]
void position(float3 p : P, float3 q : Q, out float4 at : SV_Position, out float fog : FOG) {
  p *= scale;
  q *= scale;
  at = dot(p, axis);
  fog = dot(q, axis);
}

// Nor is what it gets through memory, or by a branch.
// RUN: %{link} -T vs_6_6 -E stored | FileCheck %s --check-prefix=PINNED
// RUN: %{link} -T vs_6_6 -E culled | FileCheck %s --check-prefix=PINNED
// PINNED:     call float @dx.op.dot3
// PINNED-NOT: fmul
[shader("vertex")] float4 stored(float3 p : P, uint n : N) : SV_Position {
  float depths[4] = {0, 1, 2, 3};
  depths[n & 3] = dot(p * scale, axis);
  return depths[blur & 3];
}
[shader("vertex")] float4 culled(float3 p : P) : SV_Position {
  [branch] if (dot(p * scale, axis) > 1)
    return sin(p.x);
  return 0;
}

// Its math is the same whether or not another output shares a part.
// RUN: %{link} -T vs_6_6 -E sharing | FileCheck %s --check-prefix=SHARING
// SHARING:      fadd fast float
// SHARING:      %[[SQUARES:.*]] = fadd fast float
// SHARING-NEXT: @dx.op.unary.f32(i32 24, float %[[SQUARES]])
// SHARING:      fmul fast float %[[BASE:[0-9]+]], %[[BASE]]
[shader("vertex")]
void sharing(float3 p : P, out float4 at : SV_Position, out float2 more : MORE) {
  at = float4(length(p), pow(saturate(p.x), 3), 0, 1);
  more = float2(normalize(p).x, pow(saturate(p.x), scale));
}

// RUN: %{link} -T cs_6_6 -E blurred --set blur=0 | not grep addrspace
// RUN: %{link} -T cs_6_6 -E blurred --set blur=1 | FileCheck %s --check-prefix=SHARED
// SHARED: store float {{.*}} addrspace(3)
[shader("compute")] [numthreads(8, 1, 1)] void blurred(uint t : SV_GroupIndex) {
  row[t] = data[t];
  GroupMemoryBarrierWithGroupSync();
  data[t] = blur ? row[t ^ 1] : 2;
}

// RUN: %{link} -T ps_6_6 -E reversed | FileCheck %s --check-prefix=REVERSED --implicit-check-not=" = or "
// REVERSED: @dx.op.unary.i32(i32 30,
[shader("pixel")] uint reversed(uint x : X) : SV_Target {
  x = x << 16 | x >> 16;
  x = (x & 0x55555555) << 1 | (x & 0xAAAAAAAA) >> 1;
  x = (x & 0x33333333) << 2 | (x & 0xCCCCCCCC) >> 2;
  x = (x & 0x0F0F0F0F) << 4 | (x & 0xF0F0F0F0) >> 4;
  return (x & 0x00FF00FF) << 8 | (x & 0xFF00FF00) >> 8;
}

// RUN: %{link} -T ps_6_6 -E signed_ | not grep sitofp
[shader("pixel")] float signed_(float x : X) : SV_Target { return sign(x); }

// RUN: %{link} -T ps_6_6 -E size | not grep fptosi
[shader("pixel")] int size() : SV_Target {
  int2 size;
  image.GetDimensions(size.x, size.y);
  return size.x + size.y;
}

// DXC keeps this loop, since it counts the handles too.
// RUN: %{link} -T ps_6_6 -E looped | FileCheck %s --check-prefix=LOOPED
// LOOPED: phi i32
Texture2D<float4> colours;
SamplerState linearly;
cbuffer Offsets { float4 offsets[4]; };
[shader("pixel")] float4 looped(float2 uv : UV) : SV_Target {
  float4 sum = 0;
  for (int i = 0; i < 4; ++i)
    sum += colours.Sample(linearly, uv + offsets[i].xy);
  return sum;
}
