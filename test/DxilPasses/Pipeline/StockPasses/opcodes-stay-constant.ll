; Sinking two ops of one class into one call would make a phi of their opcodes.
; RUN: dxopt %s -passes='simplifycfg<sink-common-insts>' -S | FileCheck %s
; CHECK: @dx.op.unary.f32(i32 12,
; CHECK: @dx.op.unary.f32(i32 13,
define float @main(i1 %c, float %x) {
  br i1 %c, label %a, label %b
a:
  %cos = call float @dx.op.unary.f32(i32 12, float %x)
  br label %join
b:
  %sin = call float @dx.op.unary.f32(i32 13, float %x)
  br label %join
join:
  %r = phi float [ %cos, %a ], [ %sin, %b ]
  ret float %r
}
declare float @dx.op.unary.f32(i32, float)
