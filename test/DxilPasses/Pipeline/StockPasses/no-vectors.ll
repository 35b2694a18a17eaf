; A shader model without vectors gets none, and a lifetime marker has no
; attribute on its size.
; RUN: dxopt %s -passes='default<O2>' -S | FileCheck %s --implicit-check-not='<2 x' --implicit-check-not=nonnull
; CHECK: call void @llvm.lifetime.start(i64 8, i8* %
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

define void @main() {
  %table = alloca [2 x float], align 4
  %x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)
  %y = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 undef)
  %z = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 2, i32 undef)
  %w = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 3, i32 undef)
  %bytes = bitcast [2 x float]* %table to i8*
  call void @llvm.lifetime.start(i64 8, i8* %bytes)
  %a = fdiv fast float %x, %y
  %b = fdiv fast float %z, %w
  %c = fdiv fast float %a, %y
  %d = fdiv fast float %b, %w
  %first = getelementptr inbounds [2 x float], [2 x float]* %table, i32 0, i32 0
  store float %c, float* %first, align 4
  %second = getelementptr inbounds [2 x float], [2 x float]* %table, i32 0, i32 1
  store float %d, float* %second, align 4
  %bits = bitcast float %x to i32
  %index = and i32 %bits, 1
  %slot = getelementptr inbounds [2 x float], [2 x float]* %table, i32 0, i32 %index
  %value = load float, float* %slot, align 4
  call void @llvm.lifetime.end(i64 8, i8* %bytes)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %value)
  ret void
}

declare void @llvm.lifetime.start(i64, i8* nocapture) nounwind
declare void @llvm.lifetime.end(i64, i8* nocapture) nounwind

declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32) nounwind readnone
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) nounwind

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!9}

!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 8}
!2 = !{!"ps", i32 6, i32 6}
!3 = !{i32 0}
!4 = !{i32 0, !"V", i8 9, i8 0, !3, i8 2, i32 1, i8 4, i32 0, i8 0, null}
!5 = !{!4}
!6 = !{i32 0, !"SV_Target", i8 9, i8 16, !3, i8 0, i32 1, i8 1, i32 0, i8 0, null}
!7 = !{!6}
!8 = !{!5, !7, null}
!9 = !{void ()* @main, !"main", !8, null, null}
