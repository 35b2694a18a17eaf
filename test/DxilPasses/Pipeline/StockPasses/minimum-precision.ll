; Without native 16-bit types an i16 may have 32 bits, so math that a pass
; narrows goes back to 32, and the shader's own min16int math stays.
; RUN: dxopt %s -passes=instcombine,correlated-propagation --emit=llvm | FileCheck %s --check-prefix=NARROW
; RUN: dxopt %s -passes=instcombine,correlated-propagation -S | FileCheck %s
; RUN: dxopt %s -passes=instcombine,correlated-propagation,dxil-optimize -S | FileCheck %s
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"

; NARROW: udiv i16
; CHECK-LABEL: @narrowed(
; CHECK-NOT:   i16
; CHECK:       udiv i32
; CHECK-NOT:   i16
define i32 @narrowed(i32 %x) {
  %low = and i32 %x, 65535
  %q = udiv i32 %low, 1000
  ret i32 %q
}

; CHECK-LABEL: @own(
; CHECK-NEXT:  trunc i32 %x to i16
; CHECK-NEXT:  mul i16
; CHECK-NEXT:  sext i16
define i32 @own(i32 %x) {
  %short = trunc i32 %x to i16
  %square = mul i16 %short, %short
  %long = sext i16 %square to i32
  ret i32 %long
}
