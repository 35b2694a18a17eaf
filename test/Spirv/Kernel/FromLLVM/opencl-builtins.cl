// Each family of OpenCL built-ins becomes the instruction for its operand types. The result
// is valid, and so is what a second trip makes of it.
// RUN: clang -cl-std=CL3.0 --target=spir64 -O2 -g -c -emit-llvm %s -o %t.bc
// RUN: dxspv from-llvm %t.bc --validate -S | FileCheck %s
// RUN: dxspv from-llvm %t.bc --untyped-pointers --validate -o %t.spv
// RUN: dxspv to-llvm %t.spv -o %t.back.bc
// RUN: dxspv from-llvm %t.back.bc --validate -S | FileCheck %s
// RUN: clang -cl-std=CL3.0 --target=spir -O0 -S -emit-llvm %s -o - \
// RUN:   | dxspv from-llvm - --validate -o - | dxspv to-llvm - | FileCheck %s --check-prefix=SPIR32
// CHECK-NOT: Import{{$}}
// SPIR32: target triple = "spir-unknown-unknown"
// SPIR32: call spir_func i32 @_Z29__spirv_BuiltInGlobalLinearIdv()
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define USE(x) { volatile __typeof__(x) sink = x; }

void positions(int d) {
  // CHECK: OpLoad %ulong %__spirv_BuiltInGlobalLinearId
  USE(get_global_linear_id());
  USE(get_num_groups(d) + get_work_dim() + get_local_linear_id() + get_global_offset(1));
  USE(get_sub_group_size() + get_num_sub_groups() + get_sub_group_id() + get_max_sub_group_size());
  USE(get_sub_group_lt_mask());
}

void fences(void) {
  // CHECK: OpControlBarrier %uint_2 %uint_1 %uint_528
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  // CHECK: OpControlBarrier %uint_3 %uint_3 %uint_272
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  // CHECK: OpMemoryBarrier %uint_2 %uint_258
  read_mem_fence(CLK_LOCAL_MEM_FENCE);
  // CHECK: OpMemoryBarrier %uint_0 %uint_2052
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_release, memory_scope_all_svm_devices);
}

void atomics(global atomic_uint *u, local atomic_long *l, global atomic_float *f, local int *old,
             global atomic_flag *flag, uint *expected) {
  // CHECK: OpAtomicUMin %uint {{.*}} %uint_2 %uint_770 %uint_7
  atomic_fetch_min_explicit(u, 7, memory_order_acquire, memory_scope_work_group);
  // CHECK: OpAtomicSMax %ulong {{.*}} %uint_1 %uint_784 %ulong_7
  atomic_fetch_max(l, 7);
  // CHECK: OpAtomicFAddEXT %float {{.*}} %uint_1 %uint_0 %float_n2
  atomic_fetch_sub_explicit(f, 2, memory_order_relaxed);
  // CHECK: OpAtomicIDecrement %uint {{.*}} %uint_1 %uint_0
  atomic_dec(old);
  // CHECK: OpAtomicCompareExchange %uint {{.*}} %uint_784 %uint_784 %uint_9
  USE(atomic_compare_exchange_weak(u, expected, 9));
  atomic_store(f, atomic_exchange(f, atomic_load(f)));
  USE(atomic_flag_test_and_set(flag));
  atomic_flag_clear(flag);
}

void groups(uint u, half h, int i) {
  // CHECK: OpGroupUMax %uint %uint_2 ExclusiveScan
  USE(work_group_scan_exclusive_max(u));
  // CHECK: OpGroupBroadcast %uint %uint_2
  USE(work_group_broadcast(i, 1, u));
  // CHECK: OpGroupNonUniformFMul %half %uint_3 Reduce
  USE(sub_group_non_uniform_reduce_mul(h));
  // CHECK: OpGroupNonUniformSMin %uint %uint_3 ClusteredReduce {{.*}} %uint_4
  USE(sub_group_clustered_reduce_min(i, 4));
  // CHECK: OpGroupNonUniformLogicalXor %bool %uint_3 InclusiveScan
  USE(sub_group_non_uniform_scan_inclusive_logical_xor(i));
  // CHECK: OpGroupNonUniformBallotBitCount %uint %uint_3 ExclusiveScan
  USE(sub_group_ballot_exclusive_scan(sub_group_ballot(i)));
  USE(sub_group_elect() + work_group_all(i) + sub_group_non_uniform_all_equal(h));
  USE(sub_group_shuffle_down(h, u) + sub_group_broadcast_first(h) + sub_group_rotate(h, i));
  USE(sub_group_ballot_find_msb(sub_group_ballot(u)) + sub_group_non_uniform_reduce_or(u));
}

void math(float4 f, uint2 u, short s, int4 *exponents, global half *halves, local float *floats) {
  // CHECK: OpExtInst %v4float {{.*}} fmax_common
  USE(max(f, 1.0f));
  // CHECK: OpExtInst %v2uint {{.*}} u_clamp
  USE(clamp(u, 1u, 5u));
  // CHECK: OpExtInst %ushort {{.*}} s_add_sat
  USE(add_sat(s, s));
  // CHECK: OpExtInst %v4float {{.*}} frexp
  USE(frexp(f, exponents));
  // CHECK: OpExtInst %v3float {{.*}} vloada_halfn {{.*}} 3
  USE(vloada_half3(1, halves));
  // CHECK: OpExtInst %void {{.*}} vstore_halfn_r {{.*}} RTZ
  vstore_half4_rtz(f, 2, halves);
  // CHECK: OpSatConvertSToU %uchar
  USE(convert_uchar_sat(s));
  // CHECK: OpConvertUToF %v2double
  USE(convert_double2_rtp(u));
  // CHECK: OpFUnordNotEqual %v4bool
  USE(all(isnotequal(f, f.wzyx)));
  // CHECK: OpExtInst %uint {{.*}} printf
  printf("%f\n", length(f));
  vstore8(vload8(1, floats), 0, floats);
  USE(mix(f, tanh(f), 0.5f) + ldexp(f, 2) + shuffle(f, u.xyxy) + select(f, erf(f), *exponents));
  USE(upsample(s, (ushort)1) + mad24(u.x, u.y, 1u) + rotate(u.x, 3u) + clz(u.y));
  USE(to_global(exponents));
  prefetch(halves, 16);
}
