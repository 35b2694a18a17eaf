// The built-ins that the tests' kernels call, under their OpenCL names and under their
// SPIR-V names. Clang mangles both, so a name that dxspv mangles otherwise fails to link.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define F __attribute__((overloadable))
typedef unsigned uint;
typedef unsigned long ulong;
typedef unsigned char uchar;
typedef float float4 __attribute__((ext_vector_type(4)));
typedef float Matrix __attribute__((ext_vector_type(16)));

int hostItem(void), hostGroup(void), hostGather(int, float, private float *);
void hostBarrier(int);
void abort(void);
enum { Device = 1, Workgroup = 2, Subgroup = 3, SeqCst = 0x10, Local = 0x100, Global = 0x200 };
static void expect(bool holds) { if (!holds) abort(); }

#define POSITION(opencl, spirv, x, y, z) \
  F ulong opencl(uint d) { return d == 0 ? x : d == 1 ? y : z; } \
  F ulong __spirv_BuiltIn##spirv(int d) { expect(d < 3); return opencl(d); }
POSITION(get_local_id, LocalInvocationId, hostItem() % 4, hostItem() / 4, 0)
POSITION(get_group_id, WorkgroupId, hostGroup(), 0, 0)
POSITION(get_global_id, GlobalInvocationId, hostGroup() * 4 + hostItem() % 4, hostItem() / 4, 0)
POSITION(get_local_size, WorkgroupSize, 4, 4, 1)
POSITION(get_global_size, GlobalSize, 8, 4, 1)
F uint get_sub_group_local_id(void) { return hostItem() % 4; }
F uint __spirv_BuiltInSubgroupLocalInvocationId(void) { return hostItem() % 4; }

F void barrier(uint flags) { hostBarrier(0); }
F void __spirv_ControlBarrier(int execution, int memory, int semantics) {
  expect(memory == execution && (semantics & ~Global) == (SeqCst | Local));
  hostBarrier(execution == Subgroup);
}

// Operation 0 reduces, 1 scans inclusively and 2 exclusively.
static float combine(int scope, int operation, float x, bool is_max) {
  float all[16], result = is_max ? -__builtin_inff() : 0;
  int count = hostGather(scope == Subgroup, x, all);
  for (int i = 0; i != (operation ? hostItem() % count + 2 - operation : count); ++i)
    result = is_max ? __builtin_fmaxf(result, all[i]) : result + all[i];
  return result;
}
static float from_lane(int scope, float x, int lane) {
  float all[16];
  hostGather(scope == Subgroup, x, all);
  return all[lane];
}
F float __spirv_GroupFAdd(int s, int o, float x) { return combine(s, o, x, false); }
F float __spirv_GroupFMax(int s, int o, float x) { return combine(s, o, x, true); }
F float __spirv_GroupBroadcast(int s, float x, int lane) { return from_lane(s, x, lane); }
F float __spirv_GroupNonUniformShuffleXor(int s, float x, int m) { return from_lane(s, x, hostItem() % 4 ^ m); }
F bool __spirv_GroupAny(int s, bool x) { return combine(s, 0, x, true); }
F float sub_group_reduce_add(float x) { return combine(Subgroup, 0, x, false); }
F float sub_group_reduce_max(float x) { return combine(Subgroup, 0, x, true); }
F float sub_group_scan_exclusive_add(float x) { return combine(Subgroup, 2, x, false); }
F float work_group_scan_inclusive_add(float x) { return combine(Workgroup, 1, x, false); }
F float sub_group_broadcast(float x, uint lane) { return from_lane(Subgroup, x, lane); }
F float sub_group_shuffle_xor(float x, uint m) { return from_lane(Subgroup, x, hostItem() % 4 ^ m); }
F int sub_group_any(int x) { return combine(Subgroup, 0, x != 0, true); }

#define ATOMIC(opencl, spirv, T, builtin) \
  F T opencl(volatile global T *p, T x) { return builtin(p, x, __ATOMIC_SEQ_CST); } \
  F T __spirv_Atomic##spirv(global T *p, int scope, int semantics, T x) { return opencl(p, x); }
ATOMIC(atomic_add, IAdd, int, __atomic_fetch_add)
ATOMIC(atomic_min, SMin, int, __atomic_fetch_min)
ATOMIC(atomic_max, UMax, uint, __atomic_fetch_max)
ATOMIC(atomic_xor, Xor, int, __atomic_fetch_xor)
F int atomic_cmpxchg(volatile global int *p, int old, int x) { return __sync_val_compare_and_swap(p, old, x); }
F int __spirv_AtomicCompareExchange(global int *p, int s, int eq, int ne, int x, int old) { return atomic_cmpxchg(p, old, x); }

#define MATH(T, opencl, spirv, parameters, result) \
  F T opencl parameters { return result; } \
  F T __spirv_ocl_##spirv parameters { return result; }
#define ELEMENTWISE(T, opencl, spirv, builtin) MATH(T, opencl, spirv, (T a, T b), __builtin_elementwise_##builtin(a, b))
MATH(float, exp, exp, (float x), __builtin_expf(x))
MATH(float, native_exp2, native_exp2, (float x), __builtin_exp2f(x))
MATH(float, rsqrt, rsqrt, (float x), 1 / __builtin_sqrtf(x))
MATH(float, fabs, fabs, (float x), __builtin_fabsf(x))
MATH(float, fma, fma, (float a, float b, float c), __builtin_fmaf(a, b, c))
MATH(float4, fma, fma, (float4 a, float4 b, float4 c), __builtin_elementwise_fma(a, b, c))
MATH(float, clamp, fclamp, (float x, float a, float b), x < a ? a : x > b ? b : x)
MATH(float, modf, modf, (float x, float *whole), (*whole = (int)x, x - *whole))
MATH(int, abs, s_abs, (int x), x < 0 ? -x : x)
MATH(int, popcount, popcount, (int x), __builtin_popcount(x))
MATH(int, mul_hi, s_mul_hi, (int a, int b), (long)a * b >> 32)
MATH(uint, mul_hi, u_mul_hi, (uint a, uint b), (ulong)a * b >> 32)
ELEMENTWISE(float, fmax, fmax, maxnum)
ELEMENTWISE(float4, fmax, fmax, maxnum)
ELEMENTWISE(int, min, s_min, min)
ELEMENTWISE(int, max, s_max, max)
ELEMENTWISE(uint, min, u_min, min)
ELEMENTWISE(uint, max, u_max, max)
F float4 fmax(float4 a, float b) { return fmax(a, (float4)b); }
F float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
F float __spirv_Dot(float4 a, float4 b) { return dot(a, b); }
F int isinf(float x) { return __builtin_isinf(x); }
F bool __spirv_IsInf(float x) { return isinf(x); }
F uchar convert_uchar_sat(float x) { return clamp(x, 0.f, 255.f); }
F uchar __spirv_ConvertFToU_Ruchar_sat(float x) { return convert_uchar_sat(x); }

F float4 vload4(ulong i, const float *p) { p += 4 * i; return (float4)(p[0], p[1], p[2], p[3]); }
F float4 __spirv_ocl_vloadn_Rfloat4(ulong i, const float *p, int n) { expect(n == 4); return vload4(i, p); }
F float vload_half(ulong i, const half *p) { return p[i]; }
F float __spirv_ocl_vload_half_Rfloat(ulong i, const half *p) { return p[i]; }
F void vstore_half(float x, ulong i, half *p) { p[i] = x; }
F void __spirv_ocl_vstore_half(float x, ulong i, half *p) { p[i] = x; }

// Each invocation holds a whole 4 x 4 matrix. round_trip.py leads the calls here, and adds
// the size of the pointee that the name of a load or a store has.
static float *cell(ulong unit, char *p, int layout, ulong stride, int i) {
  return (float *)(p + unit * stride * (layout ? i % 4 : i / 4)) + (layout ? i / 4 : i % 4);
}
Matrix refCooperativeMatrixLoadKHR(ulong unit, char *p, int layout, ulong stride) {
  Matrix m;
  for (int i = 0; i != 16; ++i) m[i] = *cell(unit, p, layout, stride, i);
  return m;
}
void refCooperativeMatrixStoreKHR(ulong unit, char *p, Matrix m, int layout, ulong stride) {
  for (int i = 0; i != 16; ++i) *cell(unit, p, layout, stride, i) = m[i];
}
Matrix refCooperativeMatrixMulAddKHR(Matrix a, Matrix b, Matrix c) {
  for (int i = 0; i != 64; ++i) c[i / 4] += a[i / 16 * 4 + i % 4] * b[i % 4 * 4 + i / 4 % 4];
  return c;
}
int refCooperativeMatrixLengthKHR(Matrix m) { return 16; }
Matrix refCompositeConstruct(float x) { return x; }
Matrix refFAdd(Matrix a, Matrix b) { return a + b; }
Matrix refMatrixTimesScalar(Matrix a, float b) { return a * b; }
float *refAccessChain(float *m, int i) { return m + i; }
