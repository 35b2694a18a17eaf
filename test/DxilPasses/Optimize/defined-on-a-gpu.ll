; What is poison or undefined to LLVM has a result on a GPU, however the
; constant arrives.
; RUN: dxopt %s -dxil-optimize -S | FileCheck %s --implicit-check-not=undef \
; RUN:   --implicit-check-not=unreachable --implicit-check-not=assume
@shared = addrspace(3) global float 0.0

; CHECK-LABEL: @realByZero(
; CHECK: fdiv fast float %x, 0.0
define float @realByZero(float %x) {
  %zero = fsub fast float 1.0, 1.0
  %q = fdiv fast float %x, %zero
  ret float %q
}

; CHECK-LABEL: @outOfRange(
; CHECK: fptoui float -1.0{{.*}} to i32
; CHECK: fptosi float 0x41F0000000000000 to i32
; CHECK: sdiv i32 -2147483648, -1
define i32 @outOfRange() {
  %a = fptoui float -1.0 to i32
  %b = fptosi float 0x41F0000000000000 to i32
  %c = sdiv i32 -2147483648, -1
  %ab = xor i32 %a, %b
  %abc = xor i32 %ab, %c
  ret i32 %abc
}

; CHECK-LABEL: @throughMemory(
; CHECK: fptoui float -1.0
define i32 @throughMemory() {
  store float -1.0, float addrspace(3)* @shared
  %x = load float, float addrspace(3)* @shared
  %n = fptoui float %x to i32
  ret i32 %n
}

; CHECK-LABEL: @throughSelect(
; CHECK: select i1 %c, i32 0, i32 2
; CHECK: udiv i32 10,
define i32 @throughSelect(i1 %c) {
  %d = select i1 %c, i32 0, i32 2
  %q = udiv i32 10, %d
  ret i32 %q
}

; CHECK-LABEL: @throughPhi(
; CHECK: phi i32 [ 0, %entry ]
define i32 @throughPhi(i1 %c, i32 %x) {
entry:
  br i1 %c, label %side, label %merge
side:
  %n = call i32 @next()
  br label %merge
merge:
  %d = phi i32 [ 0, %entry ], [ %n, %side ]
  %q = udiv i32 %x, %d
  ret i32 %q
}

; CHECK-LABEL: @throughThreading(
; CHECK: fptoui
define void @throughThreading(i1 %c) {
entry:
  br i1 %c, label %side, label %merge
side:
  %again = call i1 @decide()
  br label %merge
merge:
  %x = phi float [ -1.0, %entry ], [ 2.0, %side ]
  %go = phi i1 [ true, %entry ], [ %again, %side ]
  %n = fptoui float %x to i32
  %bits = bitcast i32 %n to float
  store float %bits, float addrspace(3)* @shared
  br i1 %go, label %more, label %done
more:
  %unused = call i32 @next()
  br label %done
done:
  ret void
}

; CHECK-LABEL: @nothingFollows(
; CHECK: icmp eq i32 %n, 0
; CHECK: icmp ult i32 %r, %n
; CHECK: icmp ule i32 %q, %x
define i1 @nothingFollows(i32 %x, i32 %n) {
  %q = udiv i32 %x, %n
  %r = urem i32 %x, %n
  %zero = icmp eq i32 %n, 0
  %below = icmp ult i32 %r, %n
  %smaller = icmp ule i32 %q, %x
  %some = xor i1 %zero, %below
  %all = xor i1 %some, %smaller
  ret i1 %all
}

declare i32 @next()
declare i1 @decide()
