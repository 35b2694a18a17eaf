// dxc -T lib_6_6 -Zi -Qembed_debug
RWStructuredBuffer<uint> results : register(u0);
globallycoherent RWStructuredBuffer<uint> board : register(u1);
Buffer<uint> tables[2] : register(t0);
cbuffer Constants : register(b0) { uint given; };
groupshared uint slots[8];
#define SHADER(name) [shader("compute")] [numthreads(8, 1, 1)] \
  void name(uint id : SV_DispatchThreadID, uint own : SV_GroupIndex, uint group : SV_GroupID)

SHADER(shared_race) {
  slots[own] = id;
  results[id] = slots[own ^ 1];
}
SHADER(shared_ordered) {
  slots[own] = id;
  GroupMemoryBarrierWithGroupSync();
  results[id] = slots[own ^ 4];
}
SHADER(fence_only) {
  slots[own] = id;
  GroupMemoryBarrier();
  results[id] = slots[own ^ 4];
}
SHADER(wrong_fence) {
  board[id] = id;
  GroupMemoryBarrierWithGroupSync();
  results[id] = board[id ^ 4];
}
SHADER(overwrites) {
  slots[own] = id;
  GroupMemoryBarrierWithGroupSync();
  results[id] = slots[own ^ 4];
  slots[own] = 100;
}
SHADER(group_race) { results[own] = group; }
SHADER(same_value) { results[0] = 7; }
SHADER(atomics) { InterlockedAdd(results[0], id); }
SHADER(last_group) {
  board[1 + id] = id;
  DeviceMemoryBarrierWithGroupSync();
  uint before;
  InterlockedAdd(board[0], 1, before);
  if (before == 15)
    results[0] = board[2] + board[10];
}

SHADER(shared_bounds) { slots[own + given] = id; results[id] = 1; }
SHADER(local_bounds) {
  uint list[4] = {id, 1, 2, 3};
  list[given] = 9;
  results[id] = list[own % 4];
}
SHADER(array_bounds) { results[id] = tables[given][0]; }

SHADER(divergent_barrier) {
  if (own < given)
    GroupMemoryBarrierWithGroupSync();
  results[id] = 1;
}

SHADER(undefined_store) { results[id] = slots[own] + 1; }
SHADER(undefined_branch) {
  if (slots[own] > 3)
    results[id] = 1;
}
SHADER(undefined_address) { results[slots[own]] = 1; }
SHADER(undefined_unused) { results[id] = (slots[own] & given) + select(given, slots[0], 5); }

SHADER(unmarked) { results[id] = tables[own / given % 2][0]; }
SHADER(marked) { results[id] = tables[NonUniformResourceIndex(own % 2)][0]; }

SHADER(endless) {
  uint value = id * 2;
  while (value != 1001)
    results[id] = value += given;
  results[id] = 0;
}

SHADER(traced) {
  float half_of = id * 0.5;
  results[id] = half_of > 4 ? tables[0][1] : 0;
}

SHADER(float_sum) {
  uint seen = results[0], guess;
  do {
    guess = seen;
    InterlockedCompareExchange(results[0], guess, asuint(asfloat(guess) + id), seen);
  } while (seen != guess);
}
SHADER(fields) {
  InterlockedAnd(slots[0], ~(15u << 4 * own));
  InterlockedOr(slots[0], own << 4 * own);
  GroupMemoryBarrierWithGroupSync();
  results[0] = slots[0];
}

SHADER(late_reset) {
  if (own == 0)
    slots[0] = 0;
  InterlockedAdd(slots[0], 1);
  GroupMemoryBarrierWithGroupSync();
  results[id] = slots[0];
}
SHADER(early_total) {
  InterlockedAdd(board[0], 1);
  if (own == 7)
    results[0] = board[0];
}
SHADER(reset_by_group) {
  if (id == 0)
    results[0] = 0;
  if (own == 0)
    InterlockedAdd(results[0], 1);
}
SHADER(far_reader) {
  results[id] = board[0];
  DeviceMemoryBarrier();
  if (own == 7)
    board[0] = 1;
}

SHADER(other_rounds) {
  [loop] for (uint round = 0; round < 2; ++round)
    if (own / 4 == round)
      GroupMemoryBarrierWithGroupSync();
}
SHADER(uneven_inner_loop) {
  [loop] for (uint round = 0; round < 3; ++round)
    [loop] for (uint i = 0; i < (round == 1 ? 2 : own); ++i)
      if (round == 1)
        GroupMemoryBarrierWithGroupSync();
      else
        results[id] += 1;
}
