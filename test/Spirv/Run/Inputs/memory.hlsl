// dxc -T cs_6_6
RWStructuredBuffer<uint> values : register(u0);
RWByteAddressBuffer totals : register(u1);
static const uint primes[5] = {2, 3, 5, 7, 11};
static uint history[4] = {1, 2, 3, 4};
groupshared uint sorted[64];
groupshared uint64_t sum;
groupshared int least;
groupshared float flag;
[noinline] void order(inout uint a, inout uint b) {
  if (a <= b) return;
  uint larger = a; a = b; b = larger;
}
[numthreads(64, 1, 1)]
void main(uint id : SV_GroupIndex) {
  history[id & 3] += primes[id % 5];
  sorted[id] = values[id] + history[values[id] & 3];
  if (id == 0) { sum = 0; least = 0; flag = 1.5; }
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(sum, (uint64_t)sorted[id] << 8);
  InterlockedMin(least, (int)sorted[id]);
  InterlockedCompareStoreFloatBitwise(flag, 1.5, 2.5);
  for (uint step = 0; step < 64; ++step) {
    GroupMemoryBarrierWithGroupSync();
    if (id < 63 && (id & 1) == (step & 1)) {
      uint a = sorted[id], b = sorted[id + 1];
      order(a, b);
      sorted[id] = a; sorted[id + 1] = b;
    }
  }
  GroupMemoryBarrierWithGroupSync();
  values[id] = sorted[id];
  totals.InterlockedAdd64(0, sum);
  if (id == 0) totals.Store2(8, uint2(least, asuint(flag)));
}
