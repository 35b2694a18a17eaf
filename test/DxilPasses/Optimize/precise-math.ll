; RUN: dxopt %s -dxil-optimize -S | FileCheck %s
; CHECK-LABEL: @fast
; CHECK-NEXT: fmul fast float %x, 1.500000e+01
; CHECK-LABEL: @precise
; CHECK-NEXT: fmul float %x, 3.0
; CHECK-NEXT: fmul float %a, 5.0
define float @fast(float %x) {
  %a = fmul fast float %x, 3.0
  %b = fmul fast float 5.0, %a
  ret float %b
}
define float @precise(float %x) {
  %a = fmul float %x, 3.0
  %b = fmul float %a, 5.0
  ret float %b
}
