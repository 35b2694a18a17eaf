// dxc -T cs_6_6 -enable-16bit-types
StructuredBuffer<uint64_t2> pairs : register(t0);
RWStructuredBuffer<uint64_t> results : register(u0);
static uint next;
void put(uint64_t value) { results[next++] = value; }
template <typename U, typename S> void all(U a, U b, uint bits) {
  S x = (S)a, y = (S)(b | 1);
  put((U)(a + b)); put((U)(a - b)); put((U)(a * b)); put((U)(a / (U)y)); put((U)(a % (U)y));
  put((U)((x >> 1) / y)); put((U)((x >> 1) % y));
  put((U)(a << b)); put((U)(a >> b)); put((U)(x >> (S)b));
  put(min(a, b)); put((U)max(x, y)); put(a < b); put(x < y);
  put(countbits(a)); put(firstbitlow(a)); put(firstbithigh(a)); put((uint)firstbithigh(x));
  put(reversebits(a)); put((int64_t)x);
}
[numthreads(32, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  next = id * 69;
  uint64_t2 p = pairs[id];
  uint a = (uint)p.x, b = (uint)p.y;
  all<uint16_t, int16_t>((uint16_t)a, (uint16_t)b, 16);
  all<uint, int>(a, b, 32);
  all<uint64_t, int64_t>(p.x, p.y, 64);
  put(a / (b & 3));
  put(dot4add_u8packed(a, b, 7));
  put((uint)dot4add_i8packed(a, b, -7));
  int4 bytes = unpack_s8s32((int8_t4_packed)a) * 2;
  put((uint)pack_clamp_s8(bytes)); put((uint)pack_clamp_u8(bytes)); put((uint)pack_u8((uint4)bytes));
  uint2 sum = AddUint64(uint2(a, p.x >> 32), uint2(b, p.y >> 32));
  put(sum.x); put(sum.y);
  put(msad4(a, uint2(b, 0), 5).x);
}
