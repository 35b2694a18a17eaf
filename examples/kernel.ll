; An OpenCL kernel that doubles each float of a buffer, for dxspv from-llvm.
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @twice(ptr addrspace(1) %numbers) {
  %index = call spir_func i64 @_Z13get_global_idj(i32 0)
  %address = getelementptr float, ptr addrspace(1) %numbers, i64 %index
  %old = load float, ptr addrspace(1) %address
  %new = fmul float %old, 2.0
  store float %new, ptr addrspace(1) %address
  ret void
}
