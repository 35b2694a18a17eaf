define i1 @anyInQuad(i1 %mine) {
  %any = call i1 @dx.op.quadVote.i1(i32 222, i1 %mine, i8 0)
  ret i1 %any
}

declare i1 @dx.op.quadVote.i1(i32, i1, i8)

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 6}
!1 = !{!"lib", i32 6, i32 6}
!2 = !{null, !"", null, null, null}
