define void @main() {
  %x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 2)
  ; More code.
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float 1.0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float 1.0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float 1.0)
  call void @dx.op.emitStream(i32 97, i8 0)
  ret void
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.valver = !{!2}
!0 = !{i32 1, i32 0}
!1 = !{!"gs", i32 6, i32 0}
!2 = !{i32 1, i32 10}

!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", !{!{!10}, !4, null}, null, !{i32 1, !5}}
!4 = !{!20}
; Input primitive, vertices, streams, topology, instances.
!5 = !{i32 3, i32 6, i32 1, i32 5, i32 1}
!10 = !{i32 0, !"X", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null}
!20 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}
