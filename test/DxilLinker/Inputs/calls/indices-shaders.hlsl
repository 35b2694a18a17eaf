// dxc -T lib_6_x indices-shaders.hlsl -Fo indices-shaders.dxil
Texture2D<float> layers[16] : register(t0);
cbuffer Draw : register(b0) { uint drawn; };
float fetch(uint layer);
float fetchTile(uint row, uint column);
float fetchHeap(uint index);
float fetchOf(Texture2D<float> some[2], uint index);
uint choose(uint material);
void chooseInto(uint material, out uint layer);
void keep(uint layer);
float fetchKept();
#define PIXEL(name) [shader("pixel")] float name(uint v : V) : SV_Target
PIXEL(argument) { return fetch(NonUniformResourceIndex(v)); }
PIXEL(grid) { return fetchTile(v, 2); }
PIXEL(heap) { return fetchHeap(NonUniformResourceIndex(v)); }
PIXEL(local) { Texture2D<float> some[2] = { layers[3], layers[5] }; return fetchOf(some, NonUniformResourceIndex(v)); }
PIXEL(result) { return layers[choose(v)].Load(0); }
PIXEL(outParameter) { uint layer; chooseInto(v, layer); return layers[layer].Load(0); }
PIXEL(kept) { keep(NonUniformResourceIndex(v)); return fetchKept(); }
PIXEL(afterLoop) { uint i = 0; while (i * i < v) ++i; return fetch(NonUniformResourceIndex(i)); }

PIXEL(constant) { return fetch(drawn + 1); }
PIXEL(counter) { float sum = 0; [loop] for (uint i = 0; i < drawn; ++i) sum += fetch(i); return sum; }
PIXEL(firstLane) { return fetch(WaveReadLaneFirst(v)); }
PIXEL(promised) { return layers[v].Load(0) + fetch(0); }
