%Word = type { i32 }

define void @main() {
  %t0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind zeroinitializer, i32 0, i1 false)
  %in = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %t0, %dx.types.ResourceProperties { i32 11, i32 0 })
  %u0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %u0, %dx.types.ResourceProperties { i32 4107, i32 0 })
  ; More code.
  ret void
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.valver = !{!2}
!0 = !{i32 1, i32 10}
!1 = !{!"cs", i32 6, i32 10}
!2 = !{i32 1, i32 10}

!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, !4, !{i32 0, i64 8589934608, i32 4, !{i32 32, i32 1, i32 1}}}
!dx.resources = !{!4}
!4 = !{!{!5}, !{!6}, null, null}
!5 = !{i32 0, %Word* undef, !"in", i32 0, i32 0, i32 1, i32 11, i32 0, null}
!6 = !{i32 0, %Word* undef, !"out", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
