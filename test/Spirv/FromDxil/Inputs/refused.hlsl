// dxc -T cs_6_6 -E heap -Fo refused.heap.dxil
// dxc -T cs_6_0 -E minimum -Fo refused.minimum.dxil
RWStructuredBuffer<min16int> shorts : register(u0);
[numthreads(1, 1, 1)]
void minimum() { shorts[0] = -1; }

#if __SHADER_TARGET_MINOR >= 6
[numthreads(1, 1, 1)]
void heap() {
  RWByteAddressBuffer words = ResourceDescriptorHeap[3];
  words.Store(0, 1);
}
#endif
