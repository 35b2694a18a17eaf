; A library, which nothing validates, with more threads than a group may have.
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

define void @main() {
  ret void
}

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3, !4}
!0 = !{i32 1, i32 10}
!1 = !{i32 0, i32 0}
!2 = !{!"lib", i32 6, i32 15}
!3 = !{null, !"", null, null, null}
!4 = !{void ()* @main, !"main", null, null, !5}
!5 = !{i32 8, i32 5, i32 4, !6}
!6 = !{i32 64, i32 32, i32 1}
