; Fast math may be regrouped and folded, but may not lose a test for infinity. Precise math may not change.
; RUN: sed -e '/;A$/d' -e 's/^;B//' %s > %t.ll
; RUN: not dxdiff %s %t.ll | FileCheck %s
; The side that was folded may be either.
; RUN: dxdiff %t.ll %s -E folded

; CHECK: regrouped: the same
define float @regrouped(float %x, float %y, float %z) {
  %sum = fadd fast float %x, %y ;A
  %all = fadd fast float %sum, %z ;A
;B %sum = fadd fast float %y, %z
;B %all = fadd fast float %sum, %x
  ret float %all
}

; CHECK: precise: different
define float @precise(float %x, float %y, float %z) {
  %sum = fadd float %x, %y ;A
  %all = fadd float %sum, %z ;A
;B %sum = fadd fast float %y, %z
;B %all = fadd fast float %sum, %x
  ret float %all
}

; CHECK: slightly_more: different
define float @slightly_more(float %x) {
  %scaled = fmul fast float %x, 3.0 ;A
;B %scaled = fmul fast float %x, 3.0009765625
  ret float %scaled
}

; A difference in the last place may flip a comparison.
; CHECK: flipped: the same
define i32 @flipped(float %x) {
  %tenth = fdiv fast float %x, 10.0 ;A
  %back = fmul fast float %tenth, 10.0 ;A
  %same = fcmp fast oge float %back, %x ;A
;B %same = fcmp fast oge float %x, %x
  %result = zext i1 %same to i32
  ret i32 %result
}

; CHECK: folded: the same
define float @folded(float %x, float %y) {
  %zero = fmul fast float %x, 0.0 ;A
  %sum = fadd fast float %zero, %y ;A
  ret float %sum ;A
;B ret float %y
}

; The clamp hides that x + y - x is a NaN or zero where x is infinite or huge.
; CHECK: cancelled: the same
define float @cancelled(i32 %which, float %y) {
  %odd = trunc i32 %which to i1 ;A
  %x = select i1 %odd, float 0x7FF0000000000000, float 0x47EFFFFFE0000000 ;A
  %sum = fadd fast float %x, %y ;A
  %rest = fsub fast float %sum, %x ;A
  %clamped = call float @dx.op.unary.f32(i32 7, float %rest) ;A
;B %clamped = call float @dx.op.unary.f32(i32 7, float %y)
  ret float %clamped
}

; Nothing cancels here, so the NaN does not stand for just any number.
; CHECK: not_cancelled: different
define float @not_cancelled(float %y) {
  %sum = fadd fast float %y, 0x7FF8000000000000 ;A
  %clamped = call float @dx.op.unary.f32(i32 7, float %sum) ;A
;B %clamped = call float @dx.op.unary.f32(i32 7, float %y)
  ret float %clamped
}

; CHECK: tested: different
define i1 @tested(float %x, float %y) {
  %ratio = fdiv fast float %x, %y
  %infinite = call i1 @dx.op.isSpecialFloat.f32(i32 9, float %ratio)
  ret i1 %infinite ;A
;B ret i1 false
}

declare float @dx.op.unary.f32(i32, float)
declare i1 @dx.op.isSpecialFloat.f32(i32, float)

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 6}
!1 = !{!"lib", i32 6, i32 6}
!2 = !{null, !"", null, null, null}
