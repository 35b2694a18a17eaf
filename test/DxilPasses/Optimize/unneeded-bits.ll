; Work goes if no needed bit shows it.
; RUN: dxopt %s -dxil-optimize -S | FileCheck %s

; CHECK-LABEL: @masked(
; CHECK-NEXT: %[[LOW:.*]] = and i32 %x, 255
; CHECK-NEXT: ret i32 %[[LOW]]
define i32 @masked(i32 %x, i32 %y) {
  %high = mul i32 %y, 768
  %sum = add i32 %high, %x
  %low = and i32 %sum, 255
  ret i32 %low
}

; The shift loses its promise with its operand.
; CHECK-LABEL: @shifted(
; CHECK-NEXT: xor i32 %x, %z
; CHECK-NEXT: lshr i32
define i32 @shifted(i32 %x, i32 %y, i32 %z) {
  %low = and i32 %y, 15
  %both = xor i32 %x, %low
  %all = xor i32 %both, %z
  %high = lshr exact i32 %all, 4
  ret i32 %high
}

; CHECK-LABEL: @carries(
; CHECK: add i32 %low, %x
define i32 @carries(i32 %x, i32 %y) {
  %low = and i32 %y, 15
  %sum = add i32 %low, %x
  %high = lshr i32 %sum, 4
  ret i32 %high
}

; CHECK-LABEL: @neededElsewhere(
; CHECK: %all = xor i32 %both, %z
define i32 @neededElsewhere(i32 %x, i32 %y, i32 %z) {
  %low = and i32 %y, 15
  %both = xor i32 %x, %low
  %all = xor i32 %both, %z
  %high = lshr i32 %all, 4
  %product = mul i32 %high, %all
  ret i32 %product
}

; CHECK-LABEL: @unpacked(
; CHECK-NEXT: %wide = call float @dx.op.legacyF16ToF32(i32 131, i32 %x)
; CHECK-NEXT: ret float %wide
define float @unpacked(i32 %x, i32 %y) {
  %high = shl i32 %y, 16
  %packed = or i32 %x, %high
  %wide = call float @dx.op.legacyF16ToF32(i32 131, i32 %packed)
  %narrow = fptrunc float %wide to half
  %again = fpext half %narrow to float
  ret float %again
}

; A float holds 24 bits.
; CHECK-LABEL: @throughFloat(
; CHECK-NEXT: %short = lshr i32 %x, 8
; CHECK-NEXT: %long = lshr i32 %x, 7
; CHECK-NEXT: uitofp i32 %long
; CHECK-NEXT: fptoui
; CHECK-NEXT: sub i32 %short,
define i32 @throughFloat(i32 %x) {
  %short = lshr i32 %x, 8
  %a = uitofp i32 %short to float
  %b = fptoui float %a to i32
  %long = lshr i32 %x, 7
  %c = uitofp i32 %long to float
  %d = fptoui float %c to i32
  %difference = sub i32 %b, %d
  ret i32 %difference
}

; CHECK-LABEL: @address(
; CHECK-NEXT: %[[SCALED:.*]] = mul i32 %x, 12
; CHECK-NEXT: add i32 %[[SCALED]], 28
define i32 @address(i32 %x) {
  %next = add i32 %x, 2
  %bytes = mul i32 %next, 12
  %member = add i32 %bytes, 4
  ret i32 %member
}

; How many bits of this count are used is up to the device.
; CHECK-LABEL: @longShift(
; CHECK-NEXT: %next = add i16 %x, 3
define i16 @longShift(i16 %x) {
  %next = add i16 %x, 3
  %scaled = shl i16 %next, 17
  %member = add i16 %scaled, 5
  ret i16 %member
}
declare float @dx.op.legacyF16ToF32(i32, i32)
