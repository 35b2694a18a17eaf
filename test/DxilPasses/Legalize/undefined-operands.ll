; An operand gets a value where the resource or the mask needs one, and only there.
; RUN: dxopt %s -dxil-legalize -S | FileCheck %s
; CHECK: @dx.op.rawBufferStore.f32(i32 140, {{.*}} %buffer, i32 0, i32 0, float 0.0{{[0e+]*}}, float 0.0{{[0e+]*}}, float undef, float undef, i8 3,
; CHECK: @dx.op.textureStore.f32(i32 67, {{.*}} %texture, i32 0, i32 0, i32 undef, float 1.0
%dx.types.Handle = type { i8* }
%dx.types.ResourceProperties = type { i32, i32 }
define void @main(%dx.types.Handle %h) {
  %buffer = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %h, %dx.types.ResourceProperties { i32 4108, i32 8 })
  call void @dx.op.rawBufferStore.f32(i32 140, %dx.types.Handle %buffer, i32 0, i32 undef, float undef, float undef, float undef, float undef, i8 3, i32 4)
  %texture = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %h, %dx.types.ResourceProperties { i32 4098, i32 265 })
  call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %texture, i32 undef, i32 undef, i32 undef, float 1.0, float 1.0, float 1.0, float 1.0, i8 15)
  ret void
}
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare void @dx.op.rawBufferStore.f32(i32, %dx.types.Handle, i32, i32, float, float, float, float, i8, i32)
declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8)
