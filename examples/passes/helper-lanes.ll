define i1 @isHelper() {
  %helper = call i1 @dx.op.isHelperLane.i1(i32 221)
  ret i1 %helper
}

declare i1 @dx.op.isHelperLane.i1(i32)

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 5}
!1 = !{!"lib", i32 6, i32 5}
!2 = !{null, !"", null, null, null}
