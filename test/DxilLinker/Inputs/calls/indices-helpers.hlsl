// dxc -T lib_6_x indices-helpers.hlsl -Fo indices-helpers.dxil
Texture2D<float> layers[16] : register(t0);
Texture2D<float> tiles[4][8] : register(t16);
static uint current;
export float fetch(uint layer) { return layers[layer].Load(0); }
export float fetchTile(uint row, uint column) { return tiles[NonUniformResourceIndex(row)][column].Load(0); }
export float fetchHeap(uint index) { Texture2D<float> t = ResourceDescriptorHeap[index]; return t.Load(0); }
export float fetchOf(Texture2D<float> some[2], uint index) { return some[index].Load(0); }
export uint choose(uint material) { return NonUniformResourceIndex(material & 15); }
export void chooseInto(uint material, out uint layer) { layer = NonUniformResourceIndex(material & 15); }
export void keep(uint layer) { current = layer; }
export float fetchKept() { return layers[current].Load(0); }
