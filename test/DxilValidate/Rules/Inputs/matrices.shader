%Word = type { i32 }

define void @main() {
  %t0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind zeroinitializer, i32 0, i1 false)
  %in = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %t0, %dx.types.ResourceProperties { i32 11, i32 0 })
  %u0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %u0, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %a = call %dx.types.LinAlgMatrixC9M8N4U0S1 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N4U0S1(i32 -2147483634, %dx.types.Handle %in, i32 0, i32 64, i32 0, i32 128)
  %b = call %dx.types.LinAlgMatrixC9M4N16U1S1 @dx.op.linAlgFillMatrix.mC9M4N16U1S1.f32(i32 -2147483636, float 1.0)
  %c = call %dx.types.LinAlgMatrixC9M8N16U2S1 @dx.op.linAlgMatrixMultiply.mC9M8N16U2S1.mC9M8N4U0S1.mC9M4N16U1S1(i32 -2147483625, %dx.types.LinAlgMatrixC9M8N4U0S1 %a, %dx.types.LinAlgMatrixC9M4N16U1S1 %b)
  %d = call %dx.types.LinAlgMatrixC9M8N16U2S1 @dx.op.linAlgMatrixMultiplyAccumulate.mC9M8N16U2S1.mC9M8N4U0S1.mC9M4N16U1S1.mC9M8N16U2S1(i32 -2147483637, %dx.types.LinAlgMatrixC9M8N4U0S1 %a, %dx.types.LinAlgMatrixC9M4N16U1S1 %b, %dx.types.LinAlgMatrixC9M8N16U2S1 %c)
  call void @dx.op.linAlgMatrixStoreToDescriptor.mC9M8N16U2S1(i32 -2147483628, %dx.types.LinAlgMatrixC9M8N16U2S1 %d, %dx.types.Handle %out, i32 0, i32 64, i32 1, i32 256)

  %s = call %dx.types.LinAlgMatrixC9M16N16U2S1 @dx.op.linAlgFillMatrix.mC9M16N16U2S1.f32(i32 -2147483636, float 0.0)
  %r = call %dx.types.LinAlgMatrixC9M16N16U1S1 @dx.op.linAlgFillMatrix.mC9M16N16U1S1.f32(i32 -2147483636, float 2.0)
  %sum = call %dx.types.LinAlgMatrixC9M16N16U2S1 @dx.op.linAlgMatrixAccumulate.mC9M16N16U2S1.mC9M16N16U2S1.mC9M16N16U1S1(i32 -2147483624, %dx.types.LinAlgMatrixC9M16N16U2S1 %s, %dx.types.LinAlgMatrixC9M16N16U1S1 %r)

  %t = call %dx.types.LinAlgMatrixC9M8N12U0S0 @dx.op.linAlgMatrixLoadFromDescriptor.mC9M8N12U0S0(i32 -2147483634, %dx.types.Handle %in, i32 512, i32 0, i32 2, i32 128)
  %v = call <8 x float> @dx.op.linAlgMatVecMulAdd.v8f32.mC9M8N12U0S0.v12f32.v8f32(i32 -2147483622, %dx.types.LinAlgMatrixC9M8N12U0S0 %t, i1 true, <12 x float> zeroinitializer, i32 9, <8 x float> zeroinitializer)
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
