; A derivative stays before a loop, which the helper lanes of its quad may not come out of.
; RUN: dxopt %s -passes=indvars -S | FileCheck %s
; CHECK: call float @dx.op.unary.f32(i32 83,
; CHECK: call i32 @dx.op.waveActiveOp.i32(

define float @slope(float %x, i32 %start) {
entry:
  %slope = call float @dx.op.unary.f32(i32 83, float %x)
  br label %loop
loop:
  %left = phi i32 [ %start, %entry ], [ %next, %loop ]
  %most = call i32 @dx.op.waveActiveOp.i32(i32 119, i32 %left, i8 3, i8 1)
  %next = lshr i32 %most, 1
  %again = icmp ne i32 %next, 0
  br i1 %again, label %loop, label %done
done:
  ret float %slope
}

declare float @dx.op.unary.f32(i32, float)
declare i32 @dx.op.waveActiveOp.i32(i32, i32, i8, i8)
