; What branches that are not neighbours both compute.
; RUN: dxopt %s -dxil-optimize -S | FileCheck %s
%dx.types.Handle = type { i8* }
%dx.types.CBufRet.i32 = type { i32, i32, i32, i32 }
declare %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32, %dx.types.Handle, i32)
declare void @use(i32)

; A lane that takes neither branch may add in vain, but does not divide.
; CHECK-LABEL: @cheapAndDear(
; CHECK-NEXT: entry:
; CHECK-NEXT: add i32 %x, %y
; CHECK-NOT: add i32
; CHECK: first:
; CHECK: udiv
; CHECK-NOT: add i32
; CHECK: second:
; CHECK-NOT: add i32
; CHECK: udiv
define void @cheapAndDear(i1 %a, i1 %b, i32 %x, i32 %y) {
entry:
  br i1 %a, label %first, label %between
first:
  %sum = add i32 %x, %y
  %ratio = udiv i32 %x, %y
  call void @use(i32 %sum)
  call void @use(i32 %ratio)
  br label %between
between:
  call void @use(i32 0)
  br i1 %b, label %second, label %done
second:
  %sumAgain = add i32 %x, %y
  %ratioAgain = udiv i32 %x, %y
  call void @use(i32 %sumAgain)
  call void @use(i32 %ratioAgain)
  br label %done
done:
  ret void
}

; The read of row 0 shows that row 3 is bound, but not that row 40 is.
; CHECK-LABEL: @rows(
; CHECK: %cb, i32 3)
; CHECK: first:
; CHECK: %cb, i32 40)
; CHECK: second:
; CHECK-NOT: %cb, i32 3)
; CHECK: %cb, i32 40)
define void @rows(i1 %a, i1 %b, %dx.types.Handle %cb) {
entry:
  %row = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %cb, i32 0)
  %word = extractvalue %dx.types.CBufRet.i32 %row, 0
  call void @use(i32 %word)
  br i1 %a, label %first, label %between
first:
  %near = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %cb, i32 3)
  %far = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %cb, i32 40)
  %nearX = extractvalue %dx.types.CBufRet.i32 %near, 0
  %farX = extractvalue %dx.types.CBufRet.i32 %far, 0
  call void @use(i32 %nearX)
  call void @use(i32 %farX)
  br label %between
between:
  call void @use(i32 0)
  br i1 %b, label %second, label %done
second:
  %nearAgain = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %cb, i32 3)
  %farAgain = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %cb, i32 40)
  %nearY = extractvalue %dx.types.CBufRet.i32 %nearAgain, 1
  %farY = extractvalue %dx.types.CBufRet.i32 %farAgain, 1
  call void @use(i32 %nearY)
  call void @use(i32 %farY)
  br label %done
done:
  ret void
}

; Nothing moves into a loop from its exits.
; CHECK-LABEL: @exits(
; CHECK: early:
; CHECK-NEXT: add i32 %x, 7
; CHECK: late:
; CHECK-NEXT: add i32 %x, 7
define void @exits(i32 %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %stop = icmp eq i32 %i, %x
  br i1 %stop, label %early, label %latch
latch:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %late
early:
  %sum = add i32 %x, 7
  call void @use(i32 %sum)
  ret void
late:
  %sumAgain = add i32 %x, 7
  call void @use(i32 %sumAgain)
  call void @use(i32 1)
  ret void
}

; The guard of the first loop decides that of the call after it.
; CHECK-LABEL: @testedTwice(
; CHECK: br i1 %none
; CHECK-NOT: br i1 %none
; CHECK: call void @use(i32 5)
define void @testedTwice(i32 %n) {
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %after
after:
  br i1 %none, label %done, label %last
last:
  call void @use(i32 5)
  br label %done
done:
  ret void
}

; A block that only prepares a loop goes.
; CHECK-LABEL: @preparation(
; CHECK: br i1 %none, label %done, label %loop
define void @preparation(i32 %n) {
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %done, label %prepare
prepare:
  %start = xor i32 %n, 5
  br label %loop
loop:
  %i = phi i32 [ %start, %prepare ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
