; Folds that need a bound on a float, and so also on whether it is a NaN.
; RUN: dxopt %s -dxil-optimize -S | FileCheck %s

; CHECK-LABEL: @clamp(
; CHECK-NEXT: %[[RESULT:.*]] = call float @dx.op.unary.f32(i32 7, float %x)
; CHECK-NEXT: ret float %[[RESULT]]
define float @clamp(float %x) {
  %above = call float @dx.op.binary.f32(i32 35, float %x, float 0.0)
  %within = call float @dx.op.binary.f32(i32 36, float %above, float 1.0)
  ret float %within
}

; This gives one for a NaN, so the minimum stays.
; CHECK-LABEL: @clampFromAbove(
; CHECK-NEXT: @dx.op.binary.f32(i32 36, float %x, float 1.0
define float @clampFromAbove(float %x) {
  %below = call float @dx.op.binary.f32(i32 36, float %x, float 1.0)
  %within = call float @dx.op.binary.f32(i32 35, float %below, float 0.0)
  ret float %within
}

; CHECK-LABEL: @inRange(
; CHECK: %rest = fsub fast
; CHECK-NEXT: ret float %rest
define float @inRange(float %x) {
  %part = call float @dx.op.unary.f32(i32 7, float %x)
  %rest = fsub fast float 1.0, %part
  %size = call float @dx.op.unary.f32(i32 6, float %rest)
  %again = call float @dx.op.unary.f32(i32 7, float %size)
  ret float %again
}

; CHECK-LABEL: @mayBeNaN(
; CHECK: @dx.op.binary.f32(i32 35, float %root, float 0.0
define float @mayBeNaN(float %x) {
  %root = call float @dx.op.unary.f32(i32 24, float %x)
  %number = call float @dx.op.binary.f32(i32 35, float %root, float 0.0)
  ret float %number
}

; CHECK-LABEL: @fifthPower(
; CHECK-NEXT: %base = call
; CHECK-NEXT: %[[SECOND:.*]] = fmul fast float %base, %base
; CHECK-NEXT: %[[FOURTH:.*]] = fmul fast float %[[SECOND]], %[[SECOND]]
; CHECK-NEXT: fmul fast float %[[FOURTH]], %base
; CHECK-NEXT: ret
define float @fifthPower(float %x) {
  %base = call float @dx.op.unary.f32(i32 7, float %x)
  %log = call float @dx.op.unary.f32(i32 23, float %base)
  %scaled = fmul fast float %log, 5.0
  %power = call float @dx.op.unary.f32(i32 21, float %scaled)
  ret float %power
}

; CHECK-LABEL: @mayBeNegative(
; CHECK: ret float %power
define float @mayBeNegative(float %x) {
  %log = call float @dx.op.unary.f32(i32 23, float %x)
  %scaled = fmul fast float %log, 2.0
  %power = call float @dx.op.unary.f32(i32 21, float %scaled)
  ret float %power
}

; What else uses the root must not change how this is rounded.
; CHECK-LABEL: @sharedRoot(
; CHECK: @dx.op.unary.f32(i32 25, float %x)
define float @sharedRoot(float %x) {
  %root = call float @dx.op.unary.f32(i32 24, float %x)
  %inverse = fdiv fast float 1.0, %root
  %sum = fadd fast float %root, %inverse
  ret float %sum
}

; Only an unsigned conversion is the same without a floor.
; CHECK-LABEL: @floor(
; CHECK: fptoui float %x
; CHECK: fptosi float %floor
define i32 @floor(float %x) {
  %floor = call float @dx.op.unary.f32(i32 27, float %x)
  %unsigned = fptoui float %floor to i32
  %signed = fptosi float %floor to i32
  %sum = add i32 %unsigned, %signed
  ret i32 %sum
}
declare float @dx.op.unary.f32(i32, float)
declare float @dx.op.binary.f32(i32, float, float)
