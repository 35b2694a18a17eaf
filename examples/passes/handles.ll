; A local matrix in the handle form, which is filled and stored.
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.MatrixRef = type { i8* }
%dx.types.MatrixProperties = type { i8, i32, i32, i8, i8 }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }
%struct.RWByteAddressBuffer = type { i32 }

define void @main() {
  %slot = alloca %dx.types.MatrixRef
  %binding = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %binding, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %ref = load %dx.types.MatrixRef, %dx.types.MatrixRef* %slot
  %m = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  call void @dx.op.fillMatrix.f32(i32 0, %dx.types.MatrixRef %m, float 1.000000e+00)
  call void @dx.op.matrixStoreToDescriptor(i32 0, %dx.types.MatrixRef %m, %dx.types.Handle %out, i32 0, i32 32, i32 0)
  ret void
}

declare %dx.types.MatrixRef @dx.op.annotateMatrix(i32, %dx.types.MatrixRef, %dx.types.MatrixProperties) #1
declare void @dx.op.fillMatrix.f32(i32, %dx.types.MatrixRef, float) #0
declare void @dx.op.matrixStoreToDescriptor(i32, %dx.types.MatrixRef, %dx.types.Handle, i32, i32, i32) #0
declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1) #1
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties) #1

attributes #0 = { nounwind }
attributes #1 = { nounwind readnone }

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
