; Inputs take in the constants that either side compares with, and the report says what they missed.
; RUN: sed 's/ult i32 %x, 123456/ule i32 %x, 123456/' %s > %t.ll
; RUN: not dxdiff %s %t.ll | FileCheck %s

; CHECK: boundary: different
define i1 @boundary(i32 %x) {
  %below = icmp ult i32 %x, 123456
  ret i1 %below
}

; CHECK: dead: the same in {{[0-9]+}} outputs of {{[0-9]+}} inputs, which reach 2 of 3 blocks in A and 2 of 3 in B
define i32 @dead(i32 %x) {
  %never = icmp ne i32 %x, %x
  br i1 %never, label %yes, label %no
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
