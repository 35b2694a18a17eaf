// Accesses to neighbouring words of a buffer become one.
// REQUIRES: dxc
// RUN: %{dxc} -T lib_6_6 %s -Fo %t.dxil
// DEFINE: %{link} = dxlink -T cs_6_6 %t.dxil --check -E
struct Item { float3 position; float mass; uint kind; uint flags; float age; };
StructuredBuffer<Item> items;
RWStructuredBuffer<Item> results;
RWByteAddressBuffer bytes;
Texture2D<float> image;
cbuffer Constants { uint start; };

// RUN: %{link} members | FileCheck %s --check-prefix=MEMBERS
// MEMBERS:      @dx.op.rawBufferLoad.f32({{.*}}, i32 0, i8 15,
// MEMBERS-NOT:  @dx.op.rawBufferLoad.f32(i32 139
// MEMBERS:      @dx.op.rawBufferStore.f32({{.*}}, i32 0, float %{{.*}}, i8 15,
// MEMBERS-NEXT: @dx.op.rawBufferStore.i32({{.*}}, i32 16, i32 1, i32 2, i32 undef, i32 undef, i8 3,
// MEMBERS-NEXT: ret void
[shader("compute")] [numthreads(8, 1, 1)] void members(uint t : SV_GroupIndex) {
  float mass = items[t].mass;
  float3 position = items[t].position * mass;
  results[t].position = position;
  results[t].mass = mass;
  results[t].kind = 1;
  results[t].flags = 2;
}

// RUN: %{link} aligned | FileCheck %s --check-prefix=ALIGNED
// ALIGNED: @dx.op.rawBufferStore.i32({{.*}}, i32 undef, i32 1, i32 2, i32 undef, i32 undef, i8 3,
[shader("compute")] [numthreads(8, 1, 1)] void aligned(uint t : SV_GroupIndex) {
  bytes.Store((start + t) * 16 + 8, 1);
  bytes.Store((start + t) * 16 + 12, 2);
}

// The first address may be the last of all, and the second zero.
// RUN: %{link} mayWrap | FileCheck %s --check-prefix=APART -DOP=Store.i32
[shader("compute")] [numthreads(1, 1, 1)] void mayWrap() {
  bytes.Store(start * 4, 1);
  bytes.Store(start * 4 + 4, 2);
}

// RUN: %{link} writeBetween | FileCheck %s --check-prefix=APART -DOP=Load.i32
// APART-COUNT-2: call {{.*}} @dx.op.rawBuffer[[OP]]({{.*}}, i8 1, i32 4)
[shader("compute")] [numthreads(1, 1, 1)] void writeBetween() {
  bytes.Store(start * 4, bytes.Load(0));
  results[0].kind = bytes.Load(4);
}

// No write changes a texture that is only read.
// RUN: %{link} readOnly | FileCheck %s --check-prefix=TEXTURE
// TEXTURE:     call {{.*}} @dx.op.textureLoad
// TEXTURE-NOT: call {{.*}} @dx.op.textureLoad
[shader("compute")] [numthreads(8, 1, 1)] void readOnly(uint2 t : SV_GroupThreadID) {
  results[t.x].mass = image[t];
  results[t.x].age = image[t];
}
