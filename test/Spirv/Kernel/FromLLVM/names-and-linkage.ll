; Names, linkage, attributes and flags survive a trip. A built-in may be a variable.
; RUN: dxspv from-llvm %s --validate -o - | dxspv to-llvm - | FileCheck %s
; RUN: dxspv from-llvm %s --untyped-pointers --validate -o - | dxspv to-llvm - | FileCheck %s
; CHECK: %Pair = type <{ i8, i32 }>
; CHECK: @"gr\C3\B6\C3\9Fe \22x\22" = addrspace(1) global i32 7, align 8
; CHECK: @elsewhere = external addrspace(2) constant i32
; CHECK: declare spir_func float @imported(i8 signext)
; CHECK: define linkonce_odr spir_func float @inlined(ptr byval(%Pair) %pair, float %x)
; CHECK: %sum = add nsw i32
; CHECK: %quick = fmul nnan arcp float
; CHECK: define internal spir_func void @inner()
; CHECK: call spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 2)
; CHECK: define {{.*}} spir_kernel void @outer(ptr addrspace(1) noalias %p) {{.*}} !reqd_work_group_size ![[SIZE:[0-9]+]] !intel_reqd_sub_group_size
; CHECK: call spir_func void @inner()
; CHECK: ![[SIZE]] = !{i32 8, i32 2, i32 1}
target triple = "spir64"

%Pair = type <{ i8, i32 }>
@"größe \22x\22" = addrspace(1) global i32 7, align 8
@elsewhere = external addrspace(2) constant i32
@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>

define linkonce_odr spir_func float @inlined(ptr byval(%Pair) %pair, float %x) {
  %n = load i32, ptr addrspace(2) @elsewhere
  %sum = add nsw i32 %n, 1
  %y = call spir_func float @imported(i8 1)
  %quick = fmul nnan arcp float %x, %y
  ret float %quick
}

define internal spir_func void @inner() {
  %z = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId, i64 16)
  store i64 %z, ptr addrspace(1) null
  ret void
}

define spir_kernel void @outer(ptr addrspace(1) noalias %p) !reqd_work_group_size !0 !intel_reqd_sub_group_size !1 {
  call spir_func void @inner()
  ret void
}

declare spir_func float @imported(i8 signext)

!0 = !{i32 8, i32 2}
!1 = !{i32 16}
