; What cannot be run is never the same, and a difference elsewhere prevails over it.
; RUN: bash -c 'dxdiff "$0" "$0"; echo status $?' %s | FileCheck %s
; RUN: sed 's/ret i32 1/ret i32 2/' %s > %t.ll
; RUN: bash -c 'dxdiff "$0" "$1" -E plain; echo status $?' %s %t.ll | FileCheck %s --check-prefix=DIFFERENT
; RUN: bash -c 'dxdiff "$0" "$1"; echo status $?' %s %t.ll | FileCheck %s --check-prefix=DIFFERENT

; CHECK: plain: the same
; DIFFERENT: plain: different
define i32 @plain() {
  ret i32 1
}

; CHECK: legacy: cannot be compared: {{.*}}TempRegLoad
define i32 @legacy() {
  %value = call i32 @dx.op.tempRegLoad.i32(i32 0, i32 0)
  ret i32 %value
}

; CHECK: wide: cannot be compared: {{.*}}this instruction cannot be run
define i1 @wide(double %x) {
  %wider = fpext double %x to fp128
  %less = fcmp olt fp128 %wider, 0xL00000000000000013FFF000000000001
  ret i1 %less
}

; CHECK: status 2
; DIFFERENT: status 1
declare i32 @dx.op.tempRegLoad.i32(i32, i32)

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 6}
!1 = !{!"lib", i32 6, i32 6}
!2 = !{null, !"", null, null, null}
