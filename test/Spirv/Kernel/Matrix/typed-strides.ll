; A stride counts the mangled pointee, whatever the matrix holds, and bytes behind an
; untyped pointer. The operand mask survives.
; RUN: dxspv from-llvm %s --validate -S | FileCheck %s --check-prefix=TYPED
; RUN: dxspv from-llvm %s --untyped-pointers --validate -o %t.spv
; RUN: dxspv opt %t.spv -S | FileCheck %s --check-prefix=UNTYPED --implicit-check-not=OpTypePointer
; RUN: dxspv to-llvm %t.spv | llvm-cxxfilt | FileCheck %s --check-prefix=BACK --implicit-check-not=@_Z
; TYPED: [[A:%[0-9]+]] = OpBitcast %_ptr_CrossWorkgroup_uint %a_ptr
; TYPED: %a = OpCooperativeMatrixLoadKHR {{.*}} [[A]] %uint_0 %ulong_8
; TYPED: %b = OpCooperativeMatrixLoadKHR {{.*}} %b_ptr %uint_1 %ulong_32
; TYPED: [[C:%[0-9]+]] = OpBitcast %_ptr_Generic_uint %any
; TYPED: OpCooperativeMatrixStoreKHR [[C]] %sum %uint_0 %pitch
; UNTYPED: %a = OpCooperativeMatrixLoadKHR {{.*}} %a_ptr %uint_0 %ulong_32
; UNTYPED: %b = OpCooperativeMatrixLoadKHR {{.*}} %b_ptr %uint_1 %ulong_32
; UNTYPED: [[BYTES:%[0-9]+]] = OpIMul %ulong %pitch %ulong_4
; UNTYPED: OpCooperativeMatrixStoreKHR %any %sum %uint_0 [[BYTES]]
; BACK: (char AS1*, int, long)(ptr addrspace(1) %a_ptr, i32 0, i64 32)
; BACK: (char AS3*, int, long)(ptr addrspace(3) %b_ptr, i32 1, i64 32)
; BACK: MulAddKHR({{.*}} %zero, i32 15)
; BACK: StoreKHR(int AS4*, {{.*}} i32 0, i64 %pitch)
target triple = "spir64-unknown-unknown"

define spir_kernel void @multiply(ptr addrspace(1) %a_ptr, ptr addrspace(3) %b_ptr, ptr addrspace(1) %c_ptr, i64 %pitch) {
entry:
  %a = call spir_func target("spirv.CooperativeMatrixKHR", i8, 3, 8, 32, 0) @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1iil(ptr addrspace(1) %a_ptr, i32 0, i64 8)
  %b = call spir_func target("spirv.CooperativeMatrixKHR", i8, 3, 32, 16, 1) @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS3cil(ptr addrspace(3) %b_ptr, i32 1, i64 32)
  %zero = call spir_func target("spirv.CooperativeMatrixKHR", i32, 3, 8, 16, 2) @_Z26__spirv_CompositeConstructi(i32 0)
  %sum = call spir_func target("spirv.CooperativeMatrixKHR", i32, 3, 8, 16, 2) @_Z34__spirv_CooperativeMatrixMulAddKHRPU3AS143__spirv_CooperativeMatrixKHR__char_3_8_32_0PU3AS144__spirv_CooperativeMatrixKHR__char_3_32_16_1PU3AS143__spirv_CooperativeMatrixKHR__uint_3_8_16_2i(target("spirv.CooperativeMatrixKHR", i8, 3, 8, 32, 0) %a, target("spirv.CooperativeMatrixKHR", i8, 3, 32, 16, 1) %b, target("spirv.CooperativeMatrixKHR", i32, 3, 8, 16, 2) %zero, i32 15)
  %any = addrspacecast ptr addrspace(1) %c_ptr to ptr addrspace(4)
  call spir_func void @_Z33__spirv_CooperativeMatrixStoreKHRPU3AS4iPU3AS143__spirv_CooperativeMatrixKHR__uint_3_8_16_2il(ptr addrspace(4) %any, target("spirv.CooperativeMatrixKHR", i32, 3, 8, 16, 2) %sum, i32 0, i64 %pitch)
  ret void
}

declare spir_func target("spirv.CooperativeMatrixKHR", i8, 3, 8, 32, 0) @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1iil(ptr addrspace(1), i32, i64)
declare spir_func target("spirv.CooperativeMatrixKHR", i8, 3, 32, 16, 1) @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS3cil(ptr addrspace(3), i32, i64)
declare spir_func target("spirv.CooperativeMatrixKHR", i32, 3, 8, 16, 2) @_Z26__spirv_CompositeConstructi(i32)
declare spir_func target("spirv.CooperativeMatrixKHR", i32, 3, 8, 16, 2) @_Z34__spirv_CooperativeMatrixMulAddKHRPU3AS143__spirv_CooperativeMatrixKHR__char_3_8_32_0PU3AS144__spirv_CooperativeMatrixKHR__char_3_32_16_1PU3AS143__spirv_CooperativeMatrixKHR__uint_3_8_16_2i(target("spirv.CooperativeMatrixKHR", i8, 3, 8, 32, 0), target("spirv.CooperativeMatrixKHR", i8, 3, 32, 16, 1), target("spirv.CooperativeMatrixKHR", i32, 3, 8, 16, 2), i32)
declare spir_func void @_Z33__spirv_CooperativeMatrixStoreKHRPU3AS4iPU3AS143__spirv_CooperativeMatrixKHR__uint_3_8_16_2il(ptr addrspace(4), target("spirv.CooperativeMatrixKHR", i32, 3, 8, 16, 2), i32, i64)
