define void @node() {
  %port = call %dx.types.NodeHandle @dx.op.createNodeOutputHandle(i32 247, i32 0)
  %output = call %dx.types.NodeHandle @dx.op.annotateNodeHandle(i32 249, %dx.types.NodeHandle %port, %dx.types.NodeInfo { i32 6, i32 4 })
  %new = call %dx.types.NodeRecordHandle @dx.op.allocateNodeOutputRecords(i32 238, %dx.types.NodeHandle %output, i32 1, i1 true)
  %record = call %dx.types.NodeRecordHandle @dx.op.annotateNodeRecordHandle(i32 251, %dx.types.NodeRecordHandle %new, %dx.types.NodeRecordInfo { i32 38, i32 4 })
  call void @dx.op.outputComplete(i32 241, %dx.types.NodeRecordHandle %record)
  ; More code.
  ret void
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.valver = !{!2}
!0 = !{i32 1, i32 8}
!1 = !{!"lib", i32 6, i32 8}
!2 = !{i32 1, i32 10}

!dx.entryPoints = !{!3, !4}
!3 = !{null, !"", null, null, null}
!4 = !{void ()* @node, !"node", null, null, !5}
; A thread launch node, with one input and one output.
!5 = !{i32 8, i32 15, i32 13, i32 3, i32 15, !{!"node", i32 0}, i32 20, !{!6}, i32 21, !{!7}, i32 4, !{i32 1, i32 1, i32 1}}
!6 = !{i32 1, i32 33, i32 2, !8}
!7 = !{i32 1, i32 6, i32 2, !8, i32 3, i32 1, i32 0, !{!"next", i32 0}}
!8 = !{i32 0, i32 4, i32 2, i32 4}
