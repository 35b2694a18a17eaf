; Widening first and folding after gives what the narrow code means.
; RUN: dxopt %s -dxil-legalize -S | FileCheck %s --check-prefix=WIDE --implicit-check-not=i5
; RUN: dxopt %s -dxil-legalize -inline -dxil-optimize -S | FileCheck %s
; WIDE: sdiv i32
; 29 + 14 wraps to 11 in five bits; 29 is -3 there; 11 / -3 is -3.
; CHECK-LABEL: @main
; CHECK-NEXT: ret i32 -3
define i32 @narrow(i32 %x) {
  %t = trunc i32 %x to i5
  %s = add i5 %t, 14
  %q = sdiv i5 %s, %t
  %r = sext i5 %q to i32
  ret i32 %r
}
define i32 @main() {
  %r = call i32 @narrow(i32 61)
  ret i32 %r
}
