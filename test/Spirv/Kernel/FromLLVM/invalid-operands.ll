; A call that stands for an invalid instruction is an error, even without --validate.
; RUN: rm -f %t.spv
; RUN: not dxspv from-llvm %s -o %t.spv 2>&1 | FileCheck %s
; RUN: not test -e %t.spv
; RUN: dxspv from-llvm %s --validate=false -o %t.spv
; RUN: not %{spirv-val} %t.spv
; CHECK: invalid SPIR-V: {{.*}}FAdd
; CHECK: note: correct the call
define spir_kernel void @f(float %x, i32 %n) {
  %right = call float @__spirv_FAdd(float %x, float %x)
  %wrong = call float @__spirv_FAdd.1(float %x, i32 %n)
  ret void
}
declare float @__spirv_FAdd(float, float)
declare float @__spirv_FAdd.1(float, i32)
