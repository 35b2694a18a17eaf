// dxc -T lib_6_7 -res-may-alias heap_aliased.hlsl -Fo heap_aliased.dxil
export void put(uint index) { RWStructuredBuffer<uint> target = ResourceDescriptorHeap[index]; target[0] = 77; }
