// dxc -T cs_6_10 -enable-16bit-types
StructuredBuffer<int> values : register(t0);
RWStructuredBuffer<uint> results : register(u0);
static uint next;
void put(uint value) { results[next++] = value; }
[numthreads(32, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  next = id * 25;
  int v = values[id];
  put(WaveGetLaneIndex() + WaveGetLaneCount() * 100); put(GetGroupWaveIndex() + GetGroupWaveCount() * 100);
  put(WaveReadLaneAt(v, (id * 3 + 1) % WaveGetLaneCount()));
  put(QuadReadAcrossX(v)); put(QuadReadAcrossDiagonal(v)); put(QuadReadLaneAt(v, v & 3));
  put(QuadAny(v > 50) + 2 * QuadAll(v > -80));
  if (v % 3 == 0) return;
  put(WaveIsFirstLane()); put(WaveReadLaneFirst(v));
  put(WaveActiveAnyTrue(v > 80) + 2 * WaveActiveAllTrue(v > -80) + 4 * WaveActiveAllEqual(v > -90));
  put(WaveActiveBallot(v < 0).x); put(WaveActiveCountBits(v < 0)); put(WavePrefixCountBits(v < 0));
  put(WaveActiveSum((int64_t)v << 32) >> 32); put((int)WaveActiveMax((half)v)); put(WaveActiveMin(v));
  put(WaveActiveMin((uint)v)); put(WaveActiveBitXor((uint)v)); put(WavePrefixProduct(v));
  put((int)WavePrefixSum((float)v));
  uint4 peers = WaveMatch(v & 3);
  put(peers.x); put(WaveMultiPrefixSum(v, peers)); put(WaveMultiPrefixBitOr(v, peers));
  put(WaveMultiPrefixCountBits(v < 0, peers));
  // The lanes that leave in one iteration are alone in its last block.
  for (;;)
    if ((v & 3) == WaveReadLaneFirst(v & 3)) { put(WaveActiveSum(v)); break; }
}
