; A link that cannot be shown to be right is an error, and is not written.
; RUN: dxopt %s --emit=container -o=%t.library
; RUN: rm -f %t.linked
; RUN: not dxlink -T lib_6_x %t.library --check -Fo %t.linked 2>&1 | FileCheck %s
; RUN: not test -e %t.linked
; CHECK: error: --check: legacy: cannot be compared: the unlinked libraries: {{.*}}TempRegLoad

define i32 @legacy() {
  %value = call i32 @dx.op.tempRegLoad.i32(i32 0, i32 0)
  ret i32 %value
}

declare i32 @dx.op.tempRegLoad.i32(i32, i32)

!dx.version = !{!0}
!dx.valver = !{!3}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 6}
!1 = !{!"lib", i32 6, i32 15}
!2 = !{null, !"", null, null, null}
!3 = !{i32 0, i32 0}
