; __spirv_AccessChain, mangled or not, is an access chain with the matrix as its base
; type. The length takes the matrix's type, not its value.
; RUN: dxspv from-llvm %s --validate -S | FileCheck %s --check-prefix=TYPED
; RUN: dxspv from-llvm %s --untyped-pointers --validate -o %t.spv
; RUN: dxspv opt %t.spv -S | FileCheck %s --check-prefix=UNTYPED --implicit-check-not=OpTypePointer
; RUN: dxspv to-llvm %t.spv | llvm-cxxfilt | FileCheck %s --check-prefix=BACK --implicit-check-not=@_Z
; RUN: sed 's/@_Z19__spirv_AccessChain[A-Za-z0-9_]*/@__spirv_AccessChain/' %s \
; RUN: | dxspv from-llvm - --untyped-pointers -o - | cmp - %t.spv
; TYPED: [[MAT:%[0-9]+]] = OpTypeCooperativeMatrixKHR %float %uint_3 %uint_8 %uint_16 %uint_2
; TYPED: %tile = OpCooperativeMatrixLoadKHR [[MAT]] {{.*}} %uint_0 %uint_16
; TYPED: %length = OpCooperativeMatrixLengthKHR %uint [[MAT]]
; TYPED: %cell = OpAccessChain %_ptr_Function_float %slot %i
; UNTYPED: %slot = OpUntypedVariableKHR %_ptr_Function Function [[MAT:%[0-9]+]]
; UNTYPED: %tile = OpCooperativeMatrixLoadKHR [[MAT]] %data %uint_0 %uint_64
; UNTYPED: %cell = OpUntypedAccessChainKHR %_ptr_Function [[MAT]] %slot %i
; UNTYPED: OpCooperativeMatrixStoreKHR %data %result %uint_0 %uint_64
; BACK: (float AS1*, int, int)(ptr addrspace(1) %data, i32 0, i32 16)
; BACK: @__spirv_AccessChain(__spirv_CooperativeMatrixKHR__float_3_8_16_2 AS1**, int)(ptr %slot, i32 %i)
; BACK: @__spirv_CooperativeMatrixStoreKHR(float AS1*, {{.*}} i32 0, i32 16)
target triple = "spir64-unknown-unknown"

define spir_kernel void @clamp_below(ptr addrspace(1) %data, float %floor) {
entry:
  %slot = alloca target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2), align 8
  %tile = call spir_func target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1fii(ptr addrspace(1) %data, i32 0, i32 16)
  store target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) %tile, ptr %slot, align 8
  %length = call spir_func i32 @_Z34__spirv_CooperativeMatrixLengthKHRPU3AS144__spirv_CooperativeMatrixKHR__float_3_8_16_2(target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) %tile)
  br label %header

header:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %length
  br i1 %more, label %body, label %exit

body:
  %cell = call spir_func ptr @_Z19__spirv_AccessChainPPU3AS144__spirv_CooperativeMatrixKHR__float_3_8_16_2i(ptr %slot, i32 %i)
  %old = load float, ptr %cell, align 4
  %low = fcmp olt float %old, %floor
  %new = select i1 %low, float %floor, float %old
  store float %new, ptr %cell, align 4
  %next = add i32 %i, 1
  br label %header

exit:
  %result = load target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2), ptr %slot, align 8
  call spir_func void @_Z33__spirv_CooperativeMatrixStoreKHRPU3AS1fPU3AS144__spirv_CooperativeMatrixKHR__float_3_8_16_2ii(ptr addrspace(1) %data, target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) %result, i32 0, i32 16)
  ret void
}

declare spir_func target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1fii(ptr addrspace(1), i32, i32)
declare spir_func i32 @_Z34__spirv_CooperativeMatrixLengthKHRPU3AS144__spirv_CooperativeMatrixKHR__float_3_8_16_2(target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2))
declare spir_func ptr @_Z19__spirv_AccessChainPPU3AS144__spirv_CooperativeMatrixKHR__float_3_8_16_2i(ptr, i32)
declare spir_func void @_Z33__spirv_CooperativeMatrixStoreKHRPU3AS1fPU3AS144__spirv_CooperativeMatrixKHR__float_3_8_16_2ii(ptr addrspace(1), target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2), i32, i32)
