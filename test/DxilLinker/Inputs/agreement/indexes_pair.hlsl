// dxc -T lib_6_6 indexes_pair.hlsl -Fo indexes_pair.dxil
groupshared uint2 pair;
export uint exchange(uint i) { uint old = pair[i]; pair[i] = 77; return old; }
