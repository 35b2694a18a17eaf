; LLVM 22's instructions and intrinsics that DXIL lacks, for -dxil-legalize.
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

define float @shade(float %x, float %y) {
  %minus = fneg float %x
  %larger = call float @llvm.maxnum.f32(float %minus, float %y)
  ret float %larger
}

declare float @llvm.maxnum.f32(float, float)

!dx.version = !{!0}
!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}

!0 = !{i32 1, i32 8}
!1 = !{!"lib", i32 6, i32 8}
!2 = !{null, !"", null, null, null}
