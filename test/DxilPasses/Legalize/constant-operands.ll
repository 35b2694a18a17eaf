; A constant out of range is computed, one in range is kept, and an undefined pointer is not followed.
; RUN: dxopt %s -dxil-legalize -S | FileCheck %s
; CHECK:      %last = {{.*}} %buffer, i32 1)
; CHECK-NEXT: [[ROW:%[0-9]+]] = add i32 2, 0
; CHECK-NEXT: %past = {{.*}} %buffer, i32 [[ROW]])
; CHECK-NEXT: ret float 0.0
%dx.types.Handle = type { i8* }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.CBufRet.f32 = type { float, float, float, float }
define float @main(%dx.types.Handle %h, i32 %i) {
  %buffer = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %h, %dx.types.ResourceProperties { i32 13, i32 20 })
  %last = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %buffer, i32 1)
  %past = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %buffer, i32 2)
  store float 1.0, float* undef
  %element = getelementptr [4 x float], [4 x float]* undef, i32 0, i32 %i
  %value = load float, float* %element
  ret float %value
}
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32)
