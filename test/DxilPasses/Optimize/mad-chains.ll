; RUN: dxopt %s -dxil-optimize -S | FileCheck %s
declare float @dx.op.tertiary.f32(i32, float, float, float)

; CHECK-LABEL: @row(
; CHECK-NEXT: %offset = fsub fast float %t, %x
; CHECK-NEXT: %[[FIRST:.*]] = call float @dx.op.tertiary.f32(i32 46, float %a, float %x, float %offset)
; CHECK-NEXT: %mad = call float @dx.op.tertiary.f32(i32 46, float %b, float %y, float %[[FIRST]])
; CHECK-NEXT: ret float %mad
define float @row(float %a, float %b, float %x, float %y, float %t) {
  %product = fmul fast float %a, %x
  %mad = call float @dx.op.tertiary.f32(i32 46, float %b, float %y, float %product)
  %offset = fsub fast float %t, %x
  %sum = fadd fast float %mad, %offset
  ret float %sum
}

; CHECK-LABEL: @precise(
; CHECK: %sum = fadd float %mad, %t
define float @precise(float %a, float %b, float %x, float %y, float %t) {
  %product = fmul fast float %a, %x
  %mad = call float @dx.op.tertiary.f32(i32 46, float %b, float %y, float %product)
  %sum = fadd float %mad, %t
  ret float %sum
}

; CHECK-LABEL: @usedTwice(
; CHECK: %sum = fadd fast float %mad, %t
define float @usedTwice(float %a, float %b, float %x, float %y, float %t) {
  %product = fmul fast float %a, %x
  %mad = call float @dx.op.tertiary.f32(i32 46, float %b, float %y, float %product)
  %sum = fadd fast float %mad, %t
  %ratio = fdiv fast float %mad, %sum
  ret float %ratio
}
