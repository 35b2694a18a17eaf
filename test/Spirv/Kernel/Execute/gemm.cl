// A tiled GEMM through local memory, with a row of accumulators in each work-item.
// RUN: %{python} %S/../Inputs/round_trip.py %s %t %{spirv-val} --llc
#define TILE 4

__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void test(global const float *restrict in, global float *restrict out,
                 global int *counts, local float *tile_b, int n) {
  local float tile_a[TILE][TILE];
  global const float *a = in, *b = in + 256;
  int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0);
  float sums[3] = {0};
  for (int start = 0; start < n; start += TILE) {
    tile_a[y][x] = a[y * n + start + x];
    for (int part = 0; part < 3; ++part)
      tile_b[(part * TILE + y) * TILE + x] = b[(start + y) * 24 + part * 8 + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k)
      for (int part = 0; part < 3; ++part)
        sums[part] += tile_a[y][k] * tile_b[(part * TILE + k) * TILE + x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int part = 0; part < 3; ++part)
    out[y * 24 + part * get_global_size(0) + column] = fmax(sums[part], -8.0f);
}
