define void @main() {
  %w = call float @dx.op.domainLocation.f32(i32 105, i8 2)
  ; More code.
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float 1.0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float 1.0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float 1.0)
  ret void
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.valver = !{!2}
!0 = !{i32 1, i32 0}
!1 = !{!"ds", i32 6, i32 0}
!2 = !{i32 1, i32 10}

!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", !{null, !{!20}, !{!30, !31}}, null, !{i32 2, !4}}
; Domain, control points.
!4 = !{i32 2, i32 3}
!20 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!30 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}
!31 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 3, i8 0, null}
