// A GEMM on cooperative matrices, behind pointers whose pointees have four sizes. The
// accumulators are an array, which the optimiser addresses in bytes.
// RUN: %{python} %S/../Inputs/round_trip.py %s %t %{spirv-val}
typedef event_t A;
typedef clk_event_t B;
typedef queue_t C;
#define F __attribute__((overloadable))
F A __spirv_CooperativeMatrixLoadKHR(global const float4 *, int layout, long stride);
F B __spirv_CooperativeMatrixLoadKHR(local short *, int layout, long stride);
F C __spirv_CooperativeMatrixLoadKHR(global const char *, int layout, long stride);
F void __spirv_CooperativeMatrixStoreKHR(float *, C, int layout, long stride);
F C __spirv_CooperativeMatrixMulAddKHR(A, B, C);
F int __spirv_CooperativeMatrixLengthKHR(C);
F C __spirv_CompositeConstruct(float);
F C __spirv_FAdd(C, C);
F C __spirv_MatrixTimesScalar(C, float);
F private float *__spirv_AccessChain(private C *, int);

kernel void test(global const float *in, global float *out, global int *counts,
                 local float *staged, int n) {
  int row = get_local_id(1), group = get_group_id(0);
  for (int i = row * 4 + get_local_id(0); i < 96; i += 16)
    staged[i] = in[300 + group * 96 + i];
  barrier(CLK_LOCAL_MEM_FENCE);

  C sums[2];
  sums[0] = __spirv_CompositeConstruct(row);
  sums[1] = __spirv_CooperativeMatrixLoadKHR((global const char *)(in + 700), 1, 4 * n + 4);
  for (int k = 0; k < n; k += 4) {
    A a = __spirv_CooperativeMatrixLoadKHR((global const float4 *)(in + row * 32 + k), 0, 2);
    for (int part = 0; part < n / 4; ++part) {
      B b = __spirv_CooperativeMatrixLoadKHR((local short *)(staged + part * 48 + k), 1, 3 * n);
      sums[part] = __spirv_CooperativeMatrixMulAddKHR(a, b, sums[part]);
    }
  }
  for (int i = 0; i < __spirv_CooperativeMatrixLengthKHR(sums[1]); ++i)
    *__spirv_AccessChain(&sums[1], i) += i;
  if (get_local_id(0) == 0)
    __spirv_CooperativeMatrixStoreKHR(out + group * 256 + row * 4,
                                      __spirv_FAdd(__spirv_MatrixTimesScalar(sums[0], 0.5f), sums[1]),
                                      0, 5L * n);
}
