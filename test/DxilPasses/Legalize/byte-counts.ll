; RUN: dxopt %s -dxil-legalize -S | FileCheck %s --implicit-check-not=i8
%class.matrix.float.3.2 = type { [3 x <2 x float>] }
@table = internal constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]

; Bytes that are no visible multiple of the element's size.
; CHECK-LABEL: @counted(
; CHECK: %[[WHOLE:.*]] = ashr i32 %bytes, 2
; CHECK: %[[INDEX:.*]] = add i32 1, %[[WHOLE]]
; CHECK: @table, i32 0, i32 %[[INDEX]]
define i32 @counted(i32 %bytes) {
  %start = getelementptr i8, ptr @table, i32 %bytes
  %address = getelementptr i8, ptr %start, i32 4
  %x = load i32, ptr %address
  ret i32 %x
}

; A vector that a pass reads from a longer array.
; CHECK-LABEL: @widened(
; CHECK-NOT:  bitcast
; CHECK:      load i32, i32* getelementptr inbounds ([4 x i32], [4 x i32]* @table, i32 0, i32 0)
; CHECK:      load i32, i32* getelementptr inbounds ([4 x i32], [4 x i32]* @table, i32 0, i32 1)
define <2 x i32> @widened() {
  %x = load <2 x i32>, ptr @table
  ret <2 x i32> %x
}

; A matrix is cast whole.
; CHECK-LABEL: @matrix(
; CHECK: bitcast %class.matrix.float.3.2* %{{.*}} to <6 x float>*
define <6 x float> @matrix([2 x %class.matrix.float.3.2]* %pair) {
  %second = getelementptr i8, ptr %pair, i32 24
  %x = load <6 x float>, ptr %second
  ret <6 x float> %x
}
