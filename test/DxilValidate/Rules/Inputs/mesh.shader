%Payload = type { [4 x i32] }

define void @main() {
entry:
  %id = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %first = icmp eq i32 %id, 0
  %payload = call %Payload* @dx.op.getMeshPayload.Payload(i32 170)
  call void @dx.op.setMeshOutputCounts(i32 168, i32 3, i32 1)
  ; More code.
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 0, float 1.0, i32 %id)
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 1, float 1.0, i32 %id)
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 2, float 1.0, i32 %id)
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 3, float 1.0, i32 %id)
  call void @dx.op.emitIndices(i32 169, i32 0, i32 0, i32 1, i32 2)
  ret void
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.valver = !{!2}
!0 = !{i32 1, i32 5}
!1 = !{!"ms", i32 6, i32 5}
!2 = !{i32 1, i32 10}

!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", !{null, !4, !5}, null, !{i32 9, !6}}
!4 = !{!20}
!5 = !{!30}
; Threads, vertices, primitives, topology, payload size.
!6 = !{!{i32 32, i32 1, i32 1}, i32 96, i32 64, i32 2, i32 16}
!20 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!30 = !{i32 0, !"FACE", i8 5, i8 0, !{i32 0}, i8 1, i32 1, i8 1, i32 0, i8 0, null}
