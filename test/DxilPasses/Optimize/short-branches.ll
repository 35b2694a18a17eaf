; A branch around a little cheap work becomes selects.
; RUN: dxopt %s -dxil-optimize -S | FileCheck %s

; CHECK-LABEL: @cheap(
; CHECK-NOT: br
; CHECK: select i1 %c, float %max, float %x
define float @cheap(i1 %c, float %x, float %y) {
entry:
  br i1 %c, label %then, label %done
then:
  %max = call float @dx.op.binary.f32(i32 35, float %x, float %y)
  br label %done
done:
  %r = phi float [ %max, %then ], [ %x, %entry ]
  ret float %r
}

; CHECK-LABEL: @asked(
; CHECK: br i1 %c
define float @asked(i1 %c, float %x, float %y) {
entry:
  br i1 %c, label %then, label %done, !dx.controlflow.hints !0
then:
  %max = call float @dx.op.binary.f32(i32 35, float %x, float %y)
  br label %done
done:
  %r = phi float [ %max, %then ], [ %x, %entry ]
  ret float %r
}

; CHECK-LABEL: @slow(
; CHECK: br i1 %c
define float @slow(i1 %c, float %x) {
entry:
  br i1 %c, label %then, label %done
then:
  %sine = call float @dx.op.unary.f32(i32 13, float %x)
  br label %done
done:
  %r = phi float [ %sine, %then ], [ %x, %entry ]
  ret float %r
}

; CHECK-LABEL: @wave(
; CHECK: br i1 %c
define float @wave(i1 %c, float %x) {
entry:
  br i1 %c, label %then, label %done
then:
  %first = call float @dx.op.waveReadLaneFirst.f32(i32 118, float %x)
  br label %done
done:
  %r = phi float [ %first, %then ], [ %x, %entry ]
  ret float %r
}

; CHECK-LABEL: @discard(
; CHECK-NEXT: entry:
; CHECK-NEXT: %[[ELSE:.*]] = xor i1 %c, true
; CHECK-NEXT: @dx.op.discard(i32 82, i1 %[[ELSE]])
define void @discard(i1 %c) {
entry:
  br i1 %c, label %done, label %else
else:
  call void @dx.op.discard(i32 82, i1 true)
  br label %done
done:
  ret void
}

; CHECK-LABEL: @sameLastStep(
; CHECK: %[[FACTOR:.*]] = phi float [ %y, %one ], [ %z, %two ], [ 1.0{{.*}}, %entry ]
; CHECK-NEXT: fmul fast float %x, %[[FACTOR]]
define float @sameLastStep(i32 %n, float %x, float %y, float %z) {
entry:
  switch i32 %n, label %done [ i32 1, label %one i32 2, label %two ]
one:
  call void @work(i32 1)
  %a = fmul fast float %x, %y
  br label %done
two:
  call void @work(i32 2)
  %b = fmul fast float %x, %z
  br label %done
done:
  %r = phi float [ %a, %one ], [ %b, %two ], [ %x, %entry ]
  ret float %r
}

; What is computed after the branch anyway is not computed in it too.
; CHECK-LABEL: @laterAnyway(
; CHECK-NEXT: entry:
; CHECK-NEXT: %early = mul i32 %n, %n
; CHECK: done:
; CHECK-NEXT: select i1 %c, i32 %early, i32 %n
define i32 @laterAnyway(i1 %c, i32 %n) {
entry:
  br i1 %c, label %then, label %done
then:
  %early = mul i32 %n, %n
  call void @work(i32 %early)
  br label %done
done:
  %taken = phi i1 [ true, %then ], [ false, %entry ]
  %late = mul i32 %n, %n
  %r = select i1 %taken, i32 %late, i32 %n
  ret i32 %r
}

; In `if (c && d) ... else ...` the second branch does not always run.
; CHECK-LABEL: @sharedElse(
; CHECK: done:
; CHECK-NEXT: %late = udiv i32 9, %n
define i32 @sharedElse(i1 %c, i1 %d, i32 %n) {
entry:
  br i1 %c, label %second, label %else
second:
  call void @work(i32 0)
  br i1 %d, label %then, label %else
then:
  %early = udiv i32 9, %n
  call void @work(i32 %early)
  br label %done
else:
  call void @work(i32 1)
  br label %done
done:
  %late = udiv i32 9, %n
  ret i32 %late
}

; The index may be uniform on each side, and not before the branch.
; CHECK-LABEL: @indexOfEachSide(
; CHECK: br i1 %c
; CHECK-COUNT-2: call {{.*}} @dx.op.createHandleFromHeap
%dx.types.Handle = type { i8* }
define void @indexOfEachSide(i1 %c, i32 %n) {
entry:
  br i1 %c, label %then, label %else
then:
  %left = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 %n, i1 false, i1 false)
  call void @read(%dx.types.Handle %left, i32 0)
  br label %done
else:
  %right = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 %n, i1 false, i1 false)
  call void @read(%dx.types.Handle %right, i32 1)
  br label %done
done:
  ret void
}
declare %dx.types.Handle @dx.op.createHandleFromHeap(i32, i32, i1, i1)
declare void @read(%dx.types.Handle, i32)
declare void @work(i32)
declare void @dx.op.discard(i32, i1)
declare float @dx.op.unary.f32(i32, float)
declare float @dx.op.binary.f32(i32, float, float)
declare float @dx.op.waveReadLaneFirst.f32(i32, float)
!0 = distinct !{!0, !"dx.controlflow.hints", i32 1}
