; A side that does not end differs from one that does.
; RUN: sed 's/add i32 %i, 1/add i32 %i, 0/' %s > %t.ll
; RUN: not dxdiff %s %t.ll | FileCheck %s
; CHECK: count: different with seed 1 in whether it ends
; RUN: not dxdiff %t.ll %s --inputs 2 | FileCheck %s --check-prefix=NEVER
; NEVER: count: cannot be compared: {{.*}} has no one result on any input
; Nor can a loop be compared that needs more steps than it is given.
; RUN: dxdiff %s %s --max-steps 100
; RUN: not dxdiff %s %s --max-steps 3 | FileCheck %s --check-prefix=NEVER

define i32 @count() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %done
done:
  ret i32 %next
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 6}
!1 = !{!"lib", i32 6, i32 6}
!2 = !{null, !"", null, null, null}
