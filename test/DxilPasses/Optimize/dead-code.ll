; RUN: dxopt %s -dxil-optimize -S | FileCheck %s
; A cycle of values that nothing reads goes, with the calls in it.
; CHECK-LABEL: @cycle(
; CHECK-NOT: @pure
; CHECK: ret void
define void @cycle(i32 %n) {
entry:
  br label %body
body:
  %dead = phi i32 [ 0, %entry ], [ %second, %body ]
  %first = call i32 @pure(i32 %dead)
  %second = call i32 @pure(i32 %first)
  %more = call i1 @again()
  br i1 %more, label %body, label %done
done:
  ret void
}

; So does a loop without effect, by whichever exit it would end.
; CHECK-LABEL: @idle(
; CHECK-NEXT: entry:
; CHECK-NEXT: ret i32 %n
define i32 @idle(i32 %n, i32 %m) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %found = icmp eq i32 %i, %m
  br i1 %found, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %body, label %done
done:
  ret i32 %n
}
declare i32 @pure(i32) nounwind readnone willreturn
declare i1 @again()
