// dxc -T cs_6_2 -enable-16bit-types
struct Item { uint16_t a; uint16_t b; uint c; double d; };
ByteAddressBuffer raw : register(t0);
StructuredBuffer<Item> items : register(t1);
Buffer<float4> colours : register(t2);
Buffer<int> numbers[] : register(t0, space1);
tbuffer Table : register(t3) { uint4 table[2]; };
cbuffer Constants : register(b0) { uint16_t2 small; uint word; uint64_t large; uint rows[3]; };
RWStructuredBuffer<uint> results : register(u0);
RWByteAddressBuffer shortRaw : register(u1);
RWStructuredBuffer<uint2> shortPairs : register(u2);
RWBuffer<uint> shortTyped : register(u3);
AppendStructuredBuffer<uint> appended : register(u4);
ConsumeStructuredBuffer<uint> consumed : register(u5);
static uint next;
void put(uint value) { results[next++] = value; }
[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  next = id * 17;
  uint2 two = raw.Load2(id * 4);
  put(two.x); put(two.y); put(raw.Load<uint16_t>(id * 4 + 2));
  put(items[id].b); put((uint)items[id].d); put(items[id + 0x10000000].c);
  put(round(colours[id].y * 255)); put(numbers[NonUniformResourceIndex(id % 3)][id]);
  put(table[id & 1].z); put(small.y + word + (uint)(large >> 32)); put(rows[id]);
  uint size, stride;
  raw.GetDimensions(size); put(size);
  items.GetDimensions(size, stride); put(size);
  colours.GetDimensions(size); put(size);
  uint old;
  InterlockedAdd(shortTyped[id], 5, old); put(old);
  InterlockedCompareExchange(shortPairs[id].x, 1, 9, old); put(old);
  shortRaw.InterlockedMin(id * 8, -1, old); put(old);
  shortRaw.Store<uint16_t>(id * 8 + 6, (uint16_t)(id + 1));
  shortPairs[id].y = id;
  if (id & 1) appended.Append(consumed.Consume() * 2);
}
