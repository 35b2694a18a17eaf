; Each element and member has its own matrix, also when the struct is copied to a function.
; RUN: %{shader} | dxopt - -dxil-create-matrix-handles -S | FileCheck %s --check-prefix=CREATE --implicit-check-not='= call %dx.types.MatrixRef @dx.op.createMatrix'
; CREATE: define void @main
; CREATE-COUNT-3: = call %dx.types.MatrixRef @dx.op.createMatrix
; RUN: %{shader} | dxopt - -dxil-late -o=%t.ll
; RUN: FileCheck %s --implicit-check-not=MatrixRef < %t.ll
; RUN: %if dxc %{ %{dxv} %t.ll %}
; CHECK: %[[FIVE:.+]] = call {{.*}}FillMatrix{{.*}} i32 5)
; CHECK: %[[SIX:.+]] = call {{.*}}FillMatrix{{.*}} i32 6)
; CHECK: StoreToDescriptor{{.*}} %[[FIVE]], %dx.types.Handle %out, i32 0,
; CHECK: StoreToDescriptor{{.*}} %[[SIX]], %dx.types.Handle %out, i32 256,
%struct.Layer = type { %dx.types.MatrixRef, i32, [2 x %dx.types.MatrixRef] }

define internal void @fillLast(%struct.Layer %layer) {
  %copy = alloca %struct.Layer
  store %struct.Layer %layer, %struct.Layer* %copy
  %last = getelementptr %struct.Layer, %struct.Layer* %copy, i32 0, i32 2, i32 1
  %m.ref = load %dx.types.MatrixRef, %dx.types.MatrixRef* %last
  %m = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %m.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  call void @dx.op.fillMatrix.i32(i32 0, %dx.types.MatrixRef %m, i32 6)
  ret void
}

define void @main() {
entry:
  %layer = alloca %struct.Layer
  %binding = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %binding, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %first = getelementptr %struct.Layer, %struct.Layer* %layer, i32 0, i32 0
  %last = getelementptr %struct.Layer, %struct.Layer* %layer, i32 0, i32 2, i32 1
  %a.ref = load %dx.types.MatrixRef, %dx.types.MatrixRef* %first
  %a = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %a.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  %b.ref = load %dx.types.MatrixRef, %dx.types.MatrixRef* %last
  %b = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %b.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  call void @dx.op.fillMatrix.i32(i32 0, %dx.types.MatrixRef %a, i32 5)
  %whole = load %struct.Layer, %struct.Layer* %layer
  call void @fillLast(%struct.Layer %whole)
  call void @dx.op.matrixStoreToDescriptor(i32 0, %dx.types.MatrixRef %a, %dx.types.Handle %out, i32 0, i32 32, i32 0)
  call void @dx.op.matrixStoreToDescriptor(i32 0, %dx.types.MatrixRef %b, %dx.types.Handle %out, i32 256, i32 32, i32 0)
  ret void
}
