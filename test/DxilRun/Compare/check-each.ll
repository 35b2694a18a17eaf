; The first pass that changes what the shader computes is named. DXC takes nsw as a promise, and a device wraps.
; RUN: not dxopt %s -passes=sroa,dce,instsimplify,adce --check-each -S 2>&1 | FileCheck %s
; CHECK:      error: {{.*}}after instsimplify: grows: different with seed {{[0-9]+}} in scalar 0 of the result
; CHECK-NEXT:   A: false
; CHECK:        B: true
; CHECK:        note: A is the input, and B is the result of instsimplify

; Checking changes nothing, and knows of --set.
; DEFINE: %{job} = dxopt %{inputs}/link/material/direct-stone.dxil -sroa -gvn --set rain=0 -dxil-optimize
; RUN: %{job} -o=%t.plain
; RUN: %{job} --check-each -o=%t.checked
; RUN: cmp %t.plain %t.checked

define i1 @grows(i32 %x) {
  %slot = alloca i32
  store i32 %x, i32* %slot
  %loaded = load i32, i32* %slot
  %more = add nsw i32 %loaded, 2147483647
  %grows = icmp sgt i32 %more, %x
  ret i1 %grows
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 6}
!1 = !{!"lib", i32 6, i32 6}
!2 = !{null, !"", null, null, null}
