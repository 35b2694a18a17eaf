define void @main() {
  %point = call i32 @dx.op.outputControlPointID.i32(i32 107)
  ; More code.
  ret void
}

define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 2.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 3.0)
  ret void
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.valver = !{!2}
!0 = !{i32 1, i32 0}
!1 = !{!"hs", i32 6, i32 0}
!2 = !{i32 1, i32 10}

!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", !{!{!10}, !{!20}, !4}, null, !{i32 3, !5}}
!4 = !{!30, !31}
; Input and output control points, domain, partitioning, topology, largest factor.
!5 = !{void ()* @patch, i32 4, i32 4, i32 2, i32 1, i32 3, float 64.0}
!10 = !{i32 0, !"IN", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}
!20 = !{i32 0, !"OUT", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}
!30 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}
!31 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 3, i8 0, null}
