; RUN: dxopt %s -instsimplify -gvn -S | FileCheck %s
; CHECK: fmul fast float %x, 0x7FF0000000000000
define float @main(float %x) {
  %y = fmul fast float %x, 0x7FF0000000000000
  ret float %y
}
