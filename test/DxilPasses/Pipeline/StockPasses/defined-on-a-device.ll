; What LLVM holds undefined and a device does not survives any pass, and is
; written as it was read.
; RUN: dxopt %s -S --reencode | FileCheck %s --check-prefix=SAME
; RUN: dxopt %s -o=%t.bc && dxopt %t.bc -S | FileCheck %s --check-prefix=SAME
; RUN: dxopt %s -dxil-verify -S --reencode | FileCheck %s --check-prefix=SAME
; RUN: dxopt %s -inline -sroa -sccp -gvn -early-cse -instsimplify -simplifycfg -S | FileCheck %s
; RUN: dxopt %s -passes='default<O3>' -S | FileCheck %s
; RUN: dxopt %s --emit=llvm | opt -passes='default<O2>' -S | dxopt -S | FileCheck %s

@table = internal constant [2 x i32] [i32 1, i32 2]
declare void @use(i32)
declare void @useReal(float)
declare void @useBool(i1)

; SAME: %q = sdiv exact i32 %x, %y
; SAME: %s = shl nuw nsw i32 %q, %y
define i32 @flags(i32 %x, i32 %y) {
  %q = sdiv exact i32 %x, %y
  %s = shl nuw nsw i32 %q, %y
  ret i32 %s
}

; CHECK-LABEL: @divisions(
; CHECK: udiv i32 0, %x
; CHECK: udiv i32 %x, %x
; CHECK: urem i32 %x, 0
; CHECK: sdiv i32 -2147483648, -1
; CHECK: %[[ZERO:.*]] = add i32 0, 0
; CHECK: sdiv i32 %x, %[[ZERO]]
; CHECK: icmp eq i32 %x, 0
define void @divisions(i32 %x) {
  %a = udiv i32 0, %x
  call void @use(i32 %a)
  %b = udiv i32 %x, %x
  call void @use(i32 %b)
  %c = urem i32 %x, 0
  call void @use(i32 %c)
  %d = sdiv i32 -2147483648, -1
  call void @use(i32 %d)
  %zero = sub i32 %x, %x
  %e = sdiv i32 %x, %zero
  call void @use(i32 %e)
  %wasZero = icmp eq i32 %x, 0
  call void @useBool(i1 %wasZero)
  ret void
}

; CHECK-LABEL: @outOfRange(
; CHECK: fptoui float -1.0{{.*}} to i32
; CHECK: shl i32 %x, 33
define void @outOfRange(i32 %x) {
  %minus = fsub fast float 1.0, 2.0
  %a = fptoui float %minus to i32
  call void @use(i32 %a)
  %count = add i32 30, 3
  %b = shl i32 %x, %count
  call void @use(i32 %b)
  ret void
}

; CHECK-LABEL: @notFinite(
; CHECK: fdiv fast float %x, 0.0
; CHECK: fmul fast float %x, 0.0
; CHECK: fsub fast float %x, %x
; CHECK: fcmp fast {{une|uno}} float %x,
define void @notFinite(float %x) {
  %a = fdiv fast float %x, 0.0
  call void @useReal(float %a)
  %b = fmul fast float %x, 0.0
  call void @useReal(float %b)
  %c = fsub fast float %x, %x
  call void @useReal(float %c)
  %d = fcmp fast une float %x, %x
  call void @useBool(i1 %d)
  ret void
}

; A device may flush the constant, and the product of two normal ones. Float
; math would flush what integer math on the same bits keeps.
; CHECK-LABEL: @denormals(
; CHECK: fcmp fast {{.*}}0x36A0000000000000
; CHECK: fmul float 0x3BD0000000000000, 0x3BD0000000000000
; CHECK: xor i32 %{{.*}}, -2147483648
; CHECK: fmul fast float {{.*}}1.0
define void @denormals(float %x) "fp32-denorm-mode"="ftz" {
  %a = fcmp fast ogt float 0x36A0000000000000, 0.0
  call void @useBool(i1 %a)
  %b = fmul float 0x3BD0000000000000, 0x3BD0000000000000
  call void @useReal(float %b)
  %bits = bitcast float %x to i32
  %flipped = xor i32 %bits, -2147483648
  %c = bitcast i32 %flipped to float
  call void @useReal(float %c)
  %d = fmul fast float %x, 1.0
  call void @useReal(float %d)
  ret void
}

; Either side may run, and then what follows does.
; CHECK-LABEL: @neverSet(
; CHECK: call void @use(i32 7)
; CHECK: call void @use(i32 77)
define void @neverSet() {
  %slot = alloca i32
  call void @use(i32 7)
  %x = load i32, i32* %slot
  %odd = trunc i32 %x to i1
  br i1 %odd, label %side, label %join
side:
  call void @use(i32 1)
  br label %join
join:
  call void @use(i32 77)
  ret void
}

; CHECK-LABEL: @pastTheEnd(
; CHECK: call void @use(i32 5)
define void @pastTheEnd() {
  %index = add i32 1, 1
  %address = getelementptr inbounds [2 x i32], [2 x i32]* @table, i32 0, i32 %index
  %x = load i32, i32* %address
  %none = and i32 %x, 0
  %five = add i32 %none, 5
  call void @use(i32 %five)
  ret void
}
