; The value form of each op, with today's component and layout numbers.
; RUN: %{shader} | sed -e 's/^!2 = !{null,/!2 = !{!{!30},/' | dxopt - -dxil-late --strict -o=%t.ll
; RUN: FileCheck %s --implicit-check-not=MatrixRef < %t.ll
; RUN: %if dxc %{ %{dxv} %t.ll %}
%struct.ByteAddressBuffer = type { i32 }
!30 = !{i32 0, %struct.ByteAddressBuffer* undef, !"", i32 0, i32 0, i32 1, i32 11, i32 0, null}
@shared = external addrspace(3) global [64 x float], align 4

define void @main() {
entry:
  %product = alloca %dx.types.MatrixRef
  %binding = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %binding, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %t0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind zeroinitializer, i32 0, i1 false)
  %in = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %t0, %dx.types.ResourceProperties { i32 11, i32 0 })
  %a.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %a = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %a.ref, %dx.types.MatrixProperties { i8 10, i32 8, i32 8, i8 0, i8 1 })
  %b.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %b = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %b.ref, %dx.types.MatrixProperties { i8 10, i32 8, i32 8, i8 1, i8 1 })
  %c.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %c = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %c.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })

; CHECK: %[[A:.+]] = call {{.*}}LoadFromDescriptor.mC8M8N8U0S1({{.*}} %in, i32 0, i32 16, i32 1, i32 128)
  call void @dx.op.matrixLoadFromDescriptor(i32 0, %dx.types.MatrixRef %a, %dx.types.Handle %in, i32 0, i32 16, i32 1)

; The array holds floats, and the matrix halves.
; CHECK: %[[WIDE:.+]] = call {{.*}}LoadFromMemory.mC9M8N8U1S1.f32
; CHECK: %[[B:.+]] = call {{.*}}CopyConvertMatrix.mC8M8N8U1S1.mC9M8N8U1S1({{.*}} %[[WIDE]], i1 false)
  call void @dx.op.matrixLoadFromMemory.pf32(i32 0, %dx.types.MatrixRef %b, float addrspace(3)* getelementptr ([64 x float], [64 x float] addrspace(3)* @shared, i32 0, i32 0), i32 0, i32 8, i32 0)

; CHECK: %[[C0:.+]] = call {{.*}}MatrixMultiply.{{.*}} %[[A]], {{.*}} %[[B]])
; CHECK: %[[C1:.+]] = call {{.*}}MatrixMultiplyAccumulate.{{.*}} %[[A]], {{.*}} %[[B]], {{.*}} %[[C0]])
; CHECK: %[[C2:.+]] = call {{.*}}MatrixAccumulate.{{.*}} %[[C1]], {{.*}} %[[A]])
; CHECK: %[[C3:.+]] = call {{.*}}MatrixAccumulate.{{.*}} %[[C2]], {{.*}} %[[B]])
  call void @dx.op.matrixOp(i32 0, %dx.types.MatrixRef %a, %dx.types.MatrixRef %b, %dx.types.MatrixRef %c)
  call void @dx.op.matrixOp(i32 1, %dx.types.MatrixRef %a, %dx.types.MatrixRef %b, %dx.types.MatrixRef %c)
  call void @dx.op.matrixOp(i32 2, %dx.types.MatrixRef %a, %dx.types.MatrixRef %b, %dx.types.MatrixRef %c)

; CHECK: %length = call i32 @dx.op.linAlgMatrixLength.{{.*}} %[[C3]])
; CHECK: %at = call <2 x i32> @dx.op.linAlgMatrixGetCoordinate.{{.*}} %[[C3]], i32 %length)
; CHECK: %x = call float @dx.op.linAlgMatrixGetElement.f32.{{.*}} %[[C3]], i32 %row)
; CHECK: %layout = call i32 @dx.op.linAlgMatrixQueryAccumulatorLayout
; CHECK: %[[C4:.+]] = call {{.*}}SetElement.{{.*}} %[[C3]], i32 %layout, float %x)
  %length = call i32 @dx.op.matrixLength(i32 0, %dx.types.MatrixRef %c)
  %at = call <2 x i32> @dx.op.matrixGetCoordinate(i32 0, %dx.types.MatrixRef %c, i32 %length)
  %row = extractelement <2 x i32> %at, i32 0
  %x = call float @dx.op.matrixGetElement.f32(i32 0, %dx.types.MatrixRef %c, i32 %row)
  %layout = call i32 @dx.op.matrixQueryAccumulatorLayout(i32 0)
  call void @dx.op.matrixSetElement.f32(i32 0, %dx.types.MatrixRef %c, i32 %layout, float %x)

; CHECK: %[[CAST:.+]] = call {{.*}}CopyConvertMatrix.mC8M8N8U0S1.mC9M8N8U2S1({{.*}} %[[C4]], i1 false)
; CHECK: StoreToDescriptor.{{.*}} %[[CAST]], %dx.types.Handle %out, i32 0, i32 32, i32 0, i32 128)
; CHECK: StoreToMemory.mC9M8N8U2S1.f32({{.*}} %[[C4]],
; CHECK: AccumulateToMemory.mC9M8N8U2S1.f32({{.*}} %[[C4]], {{.*}}, i32 9, i32 0, i32 8, i32 1)
  call void @dx.op.castMatrix(i32 0, %dx.types.MatrixRef %a, %dx.types.MatrixRef %c)
  call void @dx.op.matrixStoreToDescriptor(i32 0, %dx.types.MatrixRef %a, %dx.types.Handle %out, i32 0, i32 32, i32 0)
  call void @dx.op.matrixStoreToMemory.pf32(i32 0, %dx.types.MatrixRef %c, float addrspace(3)* getelementptr ([64 x float], [64 x float] addrspace(3)* @shared, i32 0, i32 0), i32 0, i32 8, i32 0)
  call void @dx.op.matrixAccumulateToMemory.pf32(i32 0, %dx.types.MatrixRef %c, float addrspace(3)* getelementptr ([64 x float], [64 x float] addrspace(3)* @shared, i32 0, i32 0), i32 0, i32 8, i32 1)

; CHECK: %[[W:.+]] = call {{.*}}LoadFromDescriptor.mC21M4N4U0S0({{.*}} i32 0, i32 2, i32 128)
; CHECK: %[[PACKED:.+]] = call <1 x i32> @dx.op.linAlgConvert.v1i32.v4f32({{.*}}, i32 9, i32 21)
; CHECK: %y = call <4 x float> @dx.op.linAlgMatVecMul.{{.*}} %[[W]], i1 true, <1 x i32> %[[PACKED]], i32 21)
; CHECK: %[[BIAS:.+]] = call <4 x float> @dx.op.linAlgConvert.v4f32.v4f16({{.*}}, i32 8, i32 9)
; CHECK: %z = call <4 x float> @dx.op.linAlgMatVecMulAdd.{{.*}} %y, i32 9, <4 x float> %[[BIAS]])
  %w.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %w = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %w.ref, %dx.types.MatrixProperties { i8 19, i32 4, i32 4, i8 0, i8 0 })
  call void @dx.op.matrixLoadFromDescriptor(i32 0, %dx.types.MatrixRef %w, %dx.types.Handle %in, i32 0, i32 0, i32 2)
  %y = call <4 x float> @dx.op.matvecmul.v4f32.v4f32(i32 0, %dx.types.MatrixRef %w, <4 x float> zeroinitializer, i32 19)
  %z = call <4 x float> @dx.op.matvecmuladd.v4f32.v4f32.v4f16(i32 0, %dx.types.MatrixRef %w, <4 x float> %y, i32 11, <4 x half> zeroinitializer, i32 10)

; CHECK: %[[OUTER:.+]] = call {{.*}}OuterProduct.mC9M4N4U2S0.v4f32.v4f32({{.*}} %y, <4 x float> %z)
; CHECK: AccumulateToDescriptor.{{.*}} %[[OUTER]], %dx.types.Handle %out, i32 0, i32 0, i32 4, i32 128)
  %outer = call %dx.types.MatrixRef @dx.op.matrixOuterProduct.v4f32.v4f32(i32 0, i32 11, i32 4, i32 4, i32 0, <4 x float> %y, <4 x float> %z)
  store %dx.types.MatrixRef %outer, %dx.types.MatrixRef* %product
  %p.ref = load %dx.types.MatrixRef, %dx.types.MatrixRef* %product
  %p = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %p.ref, %dx.types.MatrixProperties { i8 11, i32 4, i32 4, i8 2, i8 0 })
  call void @dx.op.matrixAccumulateToDescriptor(i32 0, %dx.types.MatrixRef %p, %dx.types.Handle %out, i32 0, i32 0, i32 3)

; The value form has no outer product of Wave scope.
; CHECK: GetCoordinate.mC9M4N4U2S1
; CHECK: %[[ELEMENT:.+]] = fmul float
; CHECK: %[[WAVE:.+]] = call {{.*}}SetElement.mC9M4N4U2S1{{.*}} float %[[ELEMENT]])
; CHECK: StoreToDescriptor.{{.*}} %[[WAVE]],
  %wave = call %dx.types.MatrixRef @dx.op.matrixOuterProduct.v4f32.v4f32(i32 0, i32 11, i32 4, i32 4, i32 1, <4 x float> %y, <4 x float> %z)
  call void @dx.op.matrixStoreToDescriptor(i32 0, %dx.types.MatrixRef %wave, %dx.types.Handle %out, i32 0, i32 32, i32 0)
  ret void
}

; CHECK: !dx.targetTypes =
declare void @dx.op.matrixLoadFromDescriptor(i32, %dx.types.MatrixRef, %dx.types.Handle, i32, i32, i32)
declare void @dx.op.matrixAccumulateToDescriptor(i32, %dx.types.MatrixRef, %dx.types.Handle, i32, i32, i32)
declare void @dx.op.matrixLoadFromMemory.pf32(i32, %dx.types.MatrixRef, float addrspace(3)*, i32, i32, i32)
declare void @dx.op.matrixStoreToMemory.pf32(i32, %dx.types.MatrixRef, float addrspace(3)*, i32, i32, i32)
declare void @dx.op.matrixAccumulateToMemory.pf32(i32, %dx.types.MatrixRef, float addrspace(3)*, i32, i32, i32)
declare <2 x i32> @dx.op.matrixGetCoordinate(i32, %dx.types.MatrixRef, i32)
declare float @dx.op.matrixGetElement.f32(i32, %dx.types.MatrixRef, i32)
declare void @dx.op.matrixSetElement.f32(i32, %dx.types.MatrixRef, i32, float)
declare i32 @dx.op.matrixQueryAccumulatorLayout(i32)
declare <4 x float> @dx.op.matvecmul.v4f32.v4f32(i32, %dx.types.MatrixRef, <4 x float>, i32)
declare <4 x float> @dx.op.matvecmuladd.v4f32.v4f32.v4f16(i32, %dx.types.MatrixRef, <4 x float>, i32, <4 x half>, i32)
