; A 32-bit stride may come to more than 2^32 bytes, so it is scaled in 64 bits.
; RUN: dxspv from-llvm %s --untyped-pointers --validate -S | FileCheck %s
; CHECK: [[WIDE:%[0-9]+]] = OpUConvert %ulong %pitch
; CHECK: [[BYTES:%[0-9]+]] = OpIMul %ulong [[WIDE]] %ulong_4
; CHECK: OpCooperativeMatrixLoadKHR {{.*}} [[BYTES]]
%M = type target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)

define spir_kernel void @f(ptr addrspace(1) %p, i32 %pitch) {
  %m = call %M @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1) %p, i32 0, i32 %pitch)
  ret void
}
declare %M @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1), i32, i32)
