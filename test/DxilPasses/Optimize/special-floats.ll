; Folding gives what a device gives, or leaves it to the device.
; RUN: dxopt %s -dxil-optimize -S | FileCheck %s
declare void @use(float)
declare void @useBool(i1)
declare void @useInteger(i32)
declare float @dx.op.unary.f32(i32, float)
declare float @dx.op.binary.f32(i32, float, float)
declare float @dx.op.tertiary.f32(i32, float, float, float)
declare float @dx.op.dot2.f32(i32, float, float, float, float)

; CHECK-LABEL: @ops(
; CHECK-NEXT: @use(float 0x3FEFFFFFE0000000)
; CHECK-NEXT: @use(float 0.000000e+00)
; CHECK-NEXT: @use(float 2.000000e+00)
; CHECK-NEXT: @dx.op.unary.f32(i32 13, float 1.0{{.*}} !dx.precise
define void @ops() {
  %frac = call float @dx.op.unary.f32(i32 22, float 0xBDDB7CDFE0000000)
  call void @use(float %frac)
  %saturated = call float @dx.op.unary.f32(i32 7, float 0x7FF8000000000000)
  call void @use(float %saturated)
  %min = call float @dx.op.binary.f32(i32 36, float 0x7FF8000000000000, float 2.0)
  call void @use(float %min)
  %sine = call float @dx.op.unary.f32(i32 13, float 1.0), !dx.precise !0
  call void @use(float %sine)
  ret void
}

; CHECK-LABEL: @denormals(
; CHECK: fmul fast float 0x37A0000000000000,
; CHECK: fcmp fast oeq float 0x37A0000000000000,
; CHECK: fmul fast float 0x3BD0000000000000, 0x3BD0000000000000
; CHECK: fdiv fast float %x, 0x3800000000000000
; CHECK: @dx.op.tertiary.f32(i32 46, float 0x3BD0000000000000,
define void @denormals(float %x) {
  %a = fmul fast float 0x37A0000000000000, 0x4620000000000000
  call void @use(float %a)
  %b = fcmp fast oeq float 0x37A0000000000000, 0.0
  call void @useBool(i1 %b)
  %c = fmul fast float 0x3BD0000000000000, 0x3BD0000000000000
  call void @use(float %c)
  %d = fdiv fast float %x, 0x3800000000000000
  call void @use(float %d)
  %e = call float @dx.op.tertiary.f32(i32 46, float 0x3BD0000000000000, float 0x3BD0000000000000, float 0x3810000000000000)
  call void @use(float %e)
  ret void
}

; CHECK-LABEL: @flushed(
; CHECK-NEXT: fmul fast float %x, 1.0
define float @flushed(float %x) "fp32-denorm-mode"="ftz" {
  %same = fmul fast float %x, 1.0
  ret float %same
}

; Zero times an infinity is a NaN, also in what the optimiser itself builds.
; CHECK-LABEL: @notFinite(
; CHECK: fmul fast float %x, 0.0
; CHECK: @dx.op.tertiary.f32(i32 46, float %x, float 0.0
; CHECK: @dx.op.dot2.f32(
; CHECK: %[[SUM:.*]] = fadd fast float %x, %y
; CHECK: fsub fast float %[[SUM]], %[[SUM]]
; CHECK: @use(float 0.000000e+00)
define void @notFinite(float %x, float %y) {
  %a = fmul fast float %x, 0.0
  call void @use(float %a)
  %b = call float @dx.op.tertiary.f32(i32 46, float %x, float 0.0, float %y)
  call void @use(float %b)
  %c = call float @dx.op.dot2.f32(i32 54, float %x, float %y, float 0.0, float 1.0)
  call void @use(float %c)
  %sum = call float @dx.op.tertiary.f32(i32 46, float %x, float 1.0, float %y)
  %d = fsub fast float %sum, %sum
  call void @use(float %d)
  %bounded = call float @dx.op.unary.f32(i32 7, float %x)
  %twice = fadd fast float %bounded, %bounded
  %e = fmul fast float %twice, 0.0
  call void @use(float %e)
  ret void
}

; A shift takes the low bits of its count. Only an unsigned division by zero is
; the same on every device.
; CHECK-LABEL: @integers(
; CHECK: shl i32 %x, 1
; CHECK: @useInteger(i32 -1)
; CHECK: sdiv i32 %x, %
define void @integers(i32 %x) {
  %a = shl i32 %x, 33
  call void @useInteger(i32 %a)
  %b = udiv i32 %x, 0
  call void @useInteger(i32 %b)
  %c = sdiv i32 %x, 0
  call void @useInteger(i32 %c)
  ret void
}
!0 = !{i32 1}
