; The whole quad computes the coordinates, though only a part of it samples.
; RUN: dxopt %s -instcombine -S | FileCheck %s
; RUN: dxopt %s -sink -S | FileCheck %s
; RUN: dxopt %s -passes='default<O3>' -S | FileCheck %s
; CHECK-COUNT-2: fmul fast
; CHECK:         br i1
; CHECK:         @dx.op.sample.f32(i32 60, {{.*}}, float %u, float %v,
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%struct.SamplerState = type { i32 }
%"class.Texture2D<float>" = type { float }

define void @main() {
entry:
  %image = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %filter = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
  %x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)
  %y = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 undef)
  %z = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 2, i32 undef)
  %u = fmul fast float %x, 3.0
  %v = fmul fast float %y, 3.0
  %lit = fcmp fast ogt float %z, 0.0
  br i1 %lit, label %sample, label %join

sample:
  %texel = call %dx.types.ResRet.f32 @dx.op.sample.f32(i32 60, %dx.types.Handle %image, %dx.types.Handle %filter, float %u, float %v, float undef, float undef, i32 0, i32 0, i32 undef, float undef)
  %red = extractvalue %dx.types.ResRet.f32 %texel, 0
  br label %join

join:
  %result = phi float [ %red, %sample ], [ 0.0, %entry ]
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %result)
  ret void
}

declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32) nounwind readnone
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) nounwind
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) nounwind readonly
declare %dx.types.ResRet.f32 @dx.op.sample.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float) nounwind readonly

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.resources = !{!8}
!dx.entryPoints = !{!15}

!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{i32 0, i32 9}
!4 = !{i32 0, %"class.Texture2D<float>"* undef, !"Image", i32 0, i32 0, i32 1, i32 2, i32 0, !3}
!5 = !{i32 0, %struct.SamplerState* undef, !"Filter", i32 0, i32 0, i32 1, i32 0, null}
!6 = !{!4}
!7 = !{!5}
!8 = !{!6, null, null, !7}
!9 = !{i32 0}
!10 = !{i32 0, !"V", i8 9, i8 0, !9, i8 2, i32 1, i8 3, i32 0, i8 0, null}
!11 = !{!10}
!12 = !{i32 0, !"SV_Target", i8 9, i8 16, !9, i8 0, i32 1, i8 1, i32 0, i8 0, null}
!13 = !{!12}
!14 = !{!11, !13, null}
!15 = !{void ()* @main, !"main", !14, !8, null}
