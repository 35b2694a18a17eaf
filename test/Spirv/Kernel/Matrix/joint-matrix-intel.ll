; The other instructions of SPV_INTEL_joint_matrix. A stride in classes is one in their size.
; RUN: dxspv from-llvm %s -S | FileCheck %s --check-prefix=WORDS
; RUN: dxspv from-llvm %s -o - | dxspv to-llvm - | llvm-cxxfilt | FileCheck %s -DPREFETCH='(float AS1*' -DROW=6
; RUN: dxspv from-llvm %s --untyped-pointers -o - | dxspv to-llvm - | llvm-cxxfilt \
; RUN:   | FileCheck %s -DPREFETCH='(char AS1*' -DROW=24
; WORDS-DAG: OpUnknown(17, 2) 6238
; WORDS-DAG: OpUnknown(17, 2) 6411
; WORDS-DAG: OpUnknown(17, 2) 6435
; WORDS: OpUnknown(6449, 7) {{[0-9]+ [0-9]+ [0-9]+}} 2
; WORDS: OpUnknown(6239, 9)
; WORDS: OpUnknown(6440, 5)
; WORDS: OpUnknown(6448, 5)
; WORDS: OpUnknown(6240, 7)
; CHECK: PrefetchINTEL[[PREFETCH]], {{.*}} %p, i32 8, i32 16, i32 2, i32 0, i64 [[ROW]])
; CHECK: LoadOffsetINTEL_R{{.*}}(float AS1*, {{.*}} %p, i32 1, i32 2, i32 0, i64 40, i32 1)
; CHECK: <2 x i32> @__spirv_JointMatrixGetElementCoordINTEL({{.*}} %m, i32 3)
; CHECK: ApplyFunctionINTEL(Functor*, {{.*}}(ptr %functor, {{.*}} %m)
; CHECK: StoreOffsetINTEL(float AS1*, {{.*}} %p, i32 3, i32 4, {{.*}} %applied, i32 1, i64 40)
target triple = "spir64"

%M = type target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2)
%Functor = type { i32 }
%"class.ns::Pair" = type { float, float }

define spir_kernel void @offsets(ptr addrspace(1) %p) {
  %functor = alloca %Functor
  call void @_Z38__spirv_CooperativeMatrixPrefetchINTELPU3AS1fiiiil(ptr addrspace(1) %p, i32 8, i32 16, i32 2, i32 0, i64 6)
  %m = call %M @_Z40__spirv_CooperativeMatrixLoadOffsetINTELIN2ns4PairEEvPU3AS1KT_iiili(ptr addrspace(1) %p, i32 1, i32 2, i32 0, i64 20, i32 1)
  %where = call <2 x i32> @__spirv_CooperativeMatrixGetElementCoordINTEL(%M %m, i32 3)
  %applied = call %M @__spirv_CooperativeMatrixApplyFunctionINTEL(ptr %functor, %M %m)
  call void @__spirv_CooperativeMatrixStoreOffsetINTEL(ptr addrspace(1) %p, i32 3, i32 4, %M %applied, i32 1, i64 40)
  ret void
}

declare void @_Z38__spirv_CooperativeMatrixPrefetchINTELPU3AS1fiiiil(ptr addrspace(1), i32, i32, i32, i32, i64)
declare %M @_Z40__spirv_CooperativeMatrixLoadOffsetINTELIN2ns4PairEEvPU3AS1KT_iiili(ptr addrspace(1), i32, i32, i32, i64, i32)
declare <2 x i32> @__spirv_CooperativeMatrixGetElementCoordINTEL(%M, i32)
declare %M @__spirv_CooperativeMatrixApplyFunctionINTEL(ptr, %M)
declare void @__spirv_CooperativeMatrixStoreOffsetINTEL(ptr addrspace(1), i32, i32, %M, i32, i64)
