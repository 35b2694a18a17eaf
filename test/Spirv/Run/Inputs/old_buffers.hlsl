// dxc -T cs_6_0
struct Item { min16float a; int b; };
StructuredBuffer<Item> items : register(t0);
cbuffer Constants : register(b0) { min16float scale; min16int bias; };
RWStructuredBuffer<Item> results : register(u0);
[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  results[id].a = items[id].a * scale;
  results[id].b = items[id].b + bias;
}
