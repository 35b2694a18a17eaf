; Where two libraries of a side define one function, the first is compared with the first, and the second with the second.
; RUN: rm -rf %t && mkdir %t && cd %t && cp %s one.ll && sed 's/ret i32 1/ret i32 2/' %s > two.ll
; RUN: dxdiff "one.ll;two.ll" "one.ll;two.ll" | grep 'value: the same' | count 2
; RUN: not dxdiff "one.ll;two.ll" "one.ll;one.ll" | FileCheck %s
; CHECK: value: the same
; CHECK: value: different
define i32 @value() {
  ret i32 1
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 6}
!1 = !{!"lib", i32 6, i32 6}
!2 = !{null, !"", null, null, null}
