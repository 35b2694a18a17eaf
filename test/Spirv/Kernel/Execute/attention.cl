// Attention with an online softmax: vectors, halves, math and group operations.
// RUN: %{python} %S/../Inputs/round_trip.py %s %t %{spirv-val} --llc
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef struct { float highest, total; float4 mixed; } Softmax;

static Softmax fold(Softmax s, float score, float4 value) {
  float highest = fmax(s.highest, sub_group_reduce_max(score));
  float fade = isinf(s.highest) ? 0 : exp(s.highest - highest);
  float weight = native_exp2((score - highest) * M_LOG2E_F);
  return (Softmax){highest, s.total * fade + sub_group_reduce_add(weight),
                   fma(weight, value, s.mixed * fade)};
}

kernel void test(global const float *in, global float *out, global int *counts,
                 local half *values, int n) {
  size_t query = get_group_id(0) * get_local_size(1) + get_local_id(1);
  uint lane = get_sub_group_local_id();
  size_t item = get_local_id(1) * 4 + lane;
  for (size_t i = item; i < 4 * n; i += 16)
    vstore_half(in[512 + i] / 3, i, values);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  Softmax s = {-INFINITY, 0, 0};
  for (int key = lane; key < n; key += 4) {
    float score = dot(vload4(query, in), ((global const float4 *)in)[64 + key]) * rsqrt(4.0f * n);
    float4 value = {vload_half(4 * key, values), values[4 * key + 1] * 2.0h, 1, key};
    s = fold(s, key > query + 3 ? -1e9f : score, fmax(value.wzyx, -0.5f));
  }
  global float *row = out + (query * 4 + lane) * 8;
  for (int part = 0; part < 4; ++part)
    row[part] = sub_group_reduce_add(s.mixed[part]) / s.total;
  row[4] = sub_group_broadcast(s.mixed.x, 2) - sub_group_shuffle_xor(s.mixed.y, 1);
  row[5] = sub_group_scan_exclusive_add(s.mixed.z) + sub_group_any(s.mixed.w > 1);
  row[6] = work_group_scan_inclusive_add(s.mixed.x);
  row[7] = clamp(modf(s.total, row + 6 + 256), 0.25f, 0.75f);
}
