// What C has beyond a GEMM, and what the optimiser makes of it: switches on narrowed
// integers, closed-form loops, pointer phis, tables of addresses, intrinsics and atomics.
// RUN: %{python} %S/../Inputs/round_trip.py %s %t %{spirv-val}
typedef struct __attribute__((packed)) { char tag; int value; short parts[3]; } Record;
typedef struct { constant int *table; long scale; } Choice;

constant int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
constant Choice choices[] = {{primes, -1L << 33}, {primes + 4, 3}};
global int seed = 12345;

__attribute__((noinline)) Record twist(Record r, int *changes) {
  r.value ^= r.parts[r.tag & 1];
  ++*changes;
  return r;
}

__attribute__((noinline)) int pick(long key, uint low) {
  switch (low & 3) {
  case 0: return key;
  case 1: key *= 3; break;
  case 2: key -= seed; break;
  case 3: key >>= 1; break;
  }
  switch (key) {
  case -1L << 33: case 1L << 40: return 1;
  case 9: case 15: case 21: return 2;
  default: return key % 1000;
  }
}

kernel void test(global float *in, global float *out, global int *counts, local int *shared,
                 int n) {
  int id = get_global_id(1) * 8 + get_global_id(0), x = in[id] * 1e7f;
  uint u = x * 2654435761u;
  global int *next = counts + 8 + id * 30;

  Record r = {id, x, {1, -2, 3}}, copies[2];
  int changes = 0, row[9];
  local int *mine = shared + (id & 3) + id / 8 * 4;
  *mine = 4;
  copies[id & 1] = twist(twist(r, &changes), id & 2 ? (int *)mine : &changes);
  *next++ = copies[id & 1].value + changes * 10 + *mine;
  __builtin_memset(row, id, sizeof row);
  row[id % 9] = x;
  __builtin_memmove(row + 1, row, 4 * (id % 8));
  for (int *p = row; p != row + n; ++p)
    changes = changes * 3 + *p % 7;
  *next++ = changes;
  *next++ = pick(choices[id & 1].table[id & 3] * choices[id >> 1 & 1].scale, id >> 2);

  uint squares = 0;
  for (uint i = 0; i < u % 100; ++i)
    squares += i * i;
  *next++ = squares;
  *next++ = (x > 0) - (x < 0) + get_local_size(id & 3) * 4;
  *next++ = __builtin_rotateleft32(u, id) ^ __builtin_rotateright32(u, id + 5);
  *next++ = __builtin_bswap32(u);
  *next++ = __builtin_bitreverse32(u);
  *next++ = min(x, 5) + max(u, 1u << 31) + abs(x) + popcount(x) + convert_uchar_sat(in[id] * 99);
  int wrapped;
  uint carried;
  *next++ = __builtin_sadd_overflow(u, x * 40, &wrapped) | __builtin_ssub_overflow(u, x * 40, &wrapped) << 1 |
            __builtin_smul_overflow(x, id * 9, &wrapped) << 2 | __builtin_uadd_overflow(u, x, &carried) << 3 |
            __builtin_usub_overflow(u, x, &carried) << 4 | __builtin_umul_overflow(u, id / 8, &carried) << 5;
  *next++ = wrapped + carried;

  _BitInt(5) small = x;
  unsigned _BitInt(37) wide = (long)x * id;
  *next++ = (_BitInt(5))(small * (_BitInt(5))3) / (_BitInt(5))2 + (small < (_BitInt(5))id) + (int)(wide * wide >> 9);
  *next++ = (float)small;

  int4 v = (int4)(x, id, -id, u) * (int4)(1, 2, 3, 4).wzyx;
  int4 below = v < 20;
  v[id & 3] = 77;
  *next++ = __builtin_reduce_max(v) ^ __builtin_reduce_add(below ? v : ~v) ^ as_uchar16(v).s9;
  *next++ = below.x | below.y << 1 | (below.z && below.w);

  uint patterns[] = {0, 1u << 31, 1, 0x807fffff, 0x7f800000, 0xff800000, 0x7fc00000, u};
  float special = as_float(patterns[id & 7]);
  *next++ = __builtin_isfpclass(special, 0x003) | __builtin_isfpclass(special, 0x090) << 1 |
            __builtin_isfpclass(special, 0x024) << 2 | __builtin_isfpclass(special, 0x148) << 3;
  out[id] = __builtin_elementwise_maximum(special, id & 8 ? 0.0f : -0.0f);
  out[id + 32] = __builtin_elementwise_minimum(id & 8 ? 0.0f : -0.0f, special);
  out[id + 64] = (double)u / 3 - (short)x;

  atomic_add(counts, id);
  atomic_min(counts + 1, x);
  atomic_max((global uint *)counts + 2, u);
  __atomic_fetch_xor(counts + 3, x, __ATOMIC_ACQ_REL);
  for (int old = 0, seen; (seen = atomic_cmpxchg(counts + 4, old, old + id * id)) != old;)
    old = seen;
  int expected = id & 1;
  next[1] = __atomic_compare_exchange_n(next, &expected, 9, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
}
