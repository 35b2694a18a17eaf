; The ops of the handle form, and the metadata of a compute shader @main with a buffer in u0.
declare %dx.types.MatrixRef @dx.op.annotateMatrix(i32, %dx.types.MatrixRef, %dx.types.MatrixProperties) #1
declare %dx.types.MatrixRef @dx.op.createMatrix(i32) #1
declare %dx.types.MatrixRef @dx.op.matrixOuterProduct.v4f32.v4f32(i32, i32, i32, i32, i32, <4 x float>, <4 x float>) #0
declare void @dx.op.fillMatrix.i32(i32, %dx.types.MatrixRef, i32) #0
declare void @dx.op.castMatrix(i32, %dx.types.MatrixRef, %dx.types.MatrixRef) #0
declare void @dx.op.matrixOp(i32, %dx.types.MatrixRef, %dx.types.MatrixRef, %dx.types.MatrixRef) #0
declare void @dx.op.matrixStoreToDescriptor(i32, %dx.types.MatrixRef, %dx.types.Handle, i32, i32, i32) #0
declare i32 @dx.op.matrixLength(i32, %dx.types.MatrixRef) #0
declare i32 @dx.op.groupId.i32(i32, i32) #1
declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1) #1
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties) #1
declare void @llvm.lifetime.start(i64, i8* nocapture) #0
declare void @llvm.lifetime.end(i64, i8* nocapture) #0

attributes #0 = { nounwind }
attributes #1 = { nounwind readnone }
attributes #2 = { alwaysinline nounwind }

!dx.version = !{!0}
!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.resources = !{!2}
!dx.entryPoints = !{!5}

!0 = !{i32 1, i32 10}
!1 = !{!"cs", i32 6, i32 10}
!2 = !{null, !3, null, null}
!3 = !{!4}
!4 = !{i32 0, %struct.RWByteAddressBuffer* undef, !"", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!5 = !{void ()* @main, !"main", null, !2, !6}
!6 = !{i32 0, i64 8598323216, i32 4, !7}
!7 = !{i32 32, i32 1, i32 1}
