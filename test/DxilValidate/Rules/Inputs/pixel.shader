define void @main() {
  %u = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 0, i32 undef)
  %n = call i32 @dx.op.loadInput.i32(i32 4, i32 2, i32 0, i8 0, i32 undef)
  ; More code.
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %u)
  ret void
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.valver = !{!2}
!0 = !{i32 1, i32 6}
!1 = !{!"ps", i32 6, i32 6}
!2 = !{i32 1, i32 10}

!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", !{!4, !5, null}, null, null}
!4 = !{!10, !11, !12}
!5 = !{!20}
; Id, name, type, kind, indices, interpolation, rows, columns, first row, first column.
!10 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!11 = !{i32 1, !"UV", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 2, i32 1, i8 0, null}
!12 = !{i32 2, !"TILE", i8 5, i8 0, !{i32 0}, i8 1, i32 1, i8 1, i32 2, i8 0, null}
!20 = !{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 0, i32 1, i8 1, i32 0, i8 0, null}
