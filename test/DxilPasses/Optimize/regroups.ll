; Fast math is regrouped where that saves work. Precise math and halves are not.
; RUN: dxopt %s -dxil-optimize -S | FileCheck %s

; CHECK-LABEL: @factor(
; CHECK-NEXT: %[[DOT:.*]] = call float @dx.op.dot2.f32(i32 54, float %x, float %y, float %u, float %v)
; CHECK-NEXT: fmul fast float %[[DOT]], %s
; CHECK-NEXT: ret
define float @factor(float %x, float %y, float %u, float %v, float %s) {
  %a = fmul fast float %x, %s
  %b = fmul fast float %s, %y
  %dot = call float @dx.op.dot2.f32(i32 54, float %a, float %b, float %u, float %v)
  ret float %dot
}

; CHECK-LABEL: @factorTwice(
; CHECK: @dx.op.dot2.f32(i32 54, float %a, float %b, float %a, float %b)
define float @factorTwice(float %x, float %y, float %s) {
  %a = fmul fast float %x, %s
  %b = fmul fast float %y, %s
  %dot = call float @dx.op.dot2.f32(i32 54, float %a, float %b, float %a, float %b)
  ret float %dot
}

; CHECK-LABEL: @precise(
; CHECK: @dx.op.dot2.f32(i32 54, float %a, float %b,
define float @precise(float %x, float %y, float %u, float %v, float %s) {
  %a = fmul fast float %x, %s
  %b = fmul fast float %y, %s
  %dot = call float @dx.op.dot2.f32(i32 54, float %a, float %b, float %u, float %v), !dx.precise !0
  ret float %dot
}

; CHECK-LABEL: @half(
; CHECK: @dx.op.dot2.f16(i32 54, half %a, half %b,
define half @half(half %x, half %y, half %u, half %v, half %s) {
  %a = fmul fast half %x, %s
  %b = fmul fast half %y, %s
  %dot = call half @dx.op.dot2.f16(i32 54, half %a, half %b, half %u, half %v)
  ret half %dot
}

; dot(-L, N) is found to be -dot(N, L).
; CHECK-LABEL: @signs(
; CHECK-NEXT: %first = call
; CHECK-NEXT: %[[TWICE:.*]] = fmul fast float %first, -2.0
; CHECK-NEXT: @use(float %first, float %[[TWICE]])
define void @signs(float %x, float %y, float %u, float %v) {
  %first = call float @dx.op.dot2.f32(i32 54, float %u, float %v, float %x, float %y)
  %a = fsub fast float -0.0, %x
  %b = fsub fast float -0.0, %y
  %second = call float @dx.op.dot2.f32(i32 54, float %a, float %b, float %u, float %v)
  %twice = fmul fast float %second, 2.0
  call void @use(float %first, float %twice)
  ret void
}

; CHECK-LABEL: @pair(
; CHECK-NEXT: %[[BOTH:.*]] = fdiv fast float %s, %t
; CHECK-NEXT: fmul fast float %x, %[[BOTH]]
; CHECK-NEXT: fmul fast float %y, %[[BOTH]]
; CHECK-NEXT: @use
define void @pair(float %x, float %y, float %s, float %t) {
  %a = fdiv fast float %x, %t
  %b = fmul fast float %a, %s
  %c = fmul fast float %y, %s
  %d = fdiv fast float %c, %t
  call void @use(float %b, float %d)
  ret void
}

; CHECK-LABEL: @constantsOverflow(
; CHECK: ret float %c
define float @constantsOverflow(float %x, float %y) {
  %a = fmul fast float %x, 0x4630000000000000
  %b = fmul fast float %a, %y
  %c = fmul fast float %b, 0x4630000000000000
  ret float %c
}

; CHECK-LABEL: @linear(
; CHECK-NEXT: %[[SCALED:.*]] = fmul fast float %x, -6.0
; CHECK-NEXT: fadd fast float %[[SCALED]], 1.5{{0*}}e+01
; CHECK-NEXT: ret
define float @linear(float %x) {
  %a = fmul fast float %x, 2.0
  %b = fsub fast float 5.0, %a
  %c = fmul fast float %b, 3.0
  ret float %c
}

; CHECK-LABEL: @length(
; CHECK-NEXT: %dot = call
; CHECK-NEXT: @dx.op.unary.f32(i32 24, float %dot)
define void @length(float %x, float %y) {
  %dot = call float @dx.op.dot2.f32(i32 54, float %x, float %y, float %x, float %y)
  %a = fmul fast float %y, %y
  %b = fmul fast float %x, %x
  %sum = fadd fast float %a, %b
  %length = call float @dx.op.unary.f32(i32 24, float %sum)
  call void @use(float %dot, float %length)
  ret void
}
declare void @use(float, float)
declare float @dx.op.unary.f32(i32, float)
declare float @dx.op.dot2.f32(i32, float, float, float, float)
declare half @dx.op.dot2.f16(i32, half, half, half, half)
!0 = !{i32 1}
