; Merging equal instructions loses neither precise nor non-uniform.
; RUN: dxopt %s -early-cse -gvn -S | FileCheck %s
; CHECK: call float @dx.op.tertiary.f32(i32 46, float %x, float %x, float %x) ;
; CHECK: call float @dx.op.tertiary.f32(i32 46, float %x, float %x, float %x), !dx.precise
; CHECK: getelementptr {{.*}} i32 0, i32 %i, !dx.nonuniform
%dx.types.Handle = type { i8* }
@textures = external constant [4 x %dx.types.Handle]
define void @main(float %x, i32 %i) {
  %a = call float @dx.op.tertiary.f32(i32 46, float %x, float %x, float %x)
  %b = call float @dx.op.tertiary.f32(i32 46, float %x, float %x, float %x), !dx.precise !0
  %p = getelementptr [4 x %dx.types.Handle], [4 x %dx.types.Handle]* @textures, i32 0, i32 %i
  %q = getelementptr [4 x %dx.types.Handle], [4 x %dx.types.Handle]* @textures, i32 0, i32 %i, !dx.nonuniform !0
  call void @use(float %a, float %b, %dx.types.Handle* %p, %dx.types.Handle* %q)
  ret void
}
declare void @use(float, float, %dx.types.Handle*, %dx.types.Handle*)
declare float @dx.op.tertiary.f32(i32, float, float, float)
!0 = !{i32 1}
