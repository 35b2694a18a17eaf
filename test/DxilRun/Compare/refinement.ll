; What A leaves undefined, B may define, and not the reverse.
; RUN: sed -e '/;A$/d' -e 's/^;B//' %s > %t.ll
; RUN: dxdiff %s %t.ll | FileCheck %s
; RUN: not dxdiff %t.ll %s | FileCheck %s --check-prefix=REVERSED

; CHECK: value: the same
; REVERSED:      value: different
; REVERSED-NEXT:   A: 7 (0x00000007)
; REVERSED:        B: undefined
define i32 @value(i1 %set) {
  %result = select i1 %set, i32 7, i32 undef ;A
  ret i32 %result ;A
;B ret i32 7
}

; CHECK:      branch: the same
; CHECK-NEXT:   note: A has no one result on some inputs
; REVERSED: branch: different
define i32 @branch(i32 %x) {
  %rare = icmp ugt i32 %x, 500
  %taken = select i1 %rare, i1 undef, i1 true ;A
;B %taken = or i1 %rare, true
  br i1 %taken, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 6}
!1 = !{!"lib", i32 6, i32 6}
!2 = !{null, !"", null, null, null}
