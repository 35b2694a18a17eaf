; RUN: dxopt %s -dxil-legalize -S | FileCheck %s --implicit-check-not=llvm. --implicit-check-not=poison
; CHECK-LABEL: @math
; CHECK-NEXT: %n = fsub fast float -0.000000e+00, %x
; CHECK-NEXT: %a = call float @dx.op.unary.f32(i32 6, float %n)
; CHECK-NEXT: %b = fadd float %a, 0.000000e+00
define float @math(float %x) {
  %f = freeze float %x
  %n = fneg fast float %f
  %a = call float @llvm.fabs.f32(float %n)
  %b = fadd float %a, poison
  ret float %b
}
; CHECK-LABEL: @integers
; CHECK-NEXT: [[LESS:%[0-9]+]] = icmp ult i32 %x, %y
; CHECK-NEXT: %m = select i1 [[LESS]], i32 %x, i32 %y
; CHECK: end:
; CHECK-NEXT: ret i32 0
define i32 @integers(i32 %x, i32 %y, i1 %c) {
  call void @llvm.assume(i1 %c)
  %m = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  br i1 %c, label %done, label %end
done:
  ret i32 %m
end:
  unreachable
}
