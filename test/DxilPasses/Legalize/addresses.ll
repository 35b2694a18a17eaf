; Byte offsets become indices, and a constant access out of range goes.
; RUN: dxopt %s -dxil-legalize -S | FileCheck %s --implicit-check-not=i8
; CHECK: %p = getelementptr [8 x float], [8 x float] addrspace(3)* @tile, i32 0, i32 %i
; CHECK: load float, float addrspace(3)* getelementptr inbounds ([8 x float], [8 x float] addrspace(3)* @tile, i32 0, i32 3)
; CHECK: %f = getelementptr %struct.Pair, %struct.Pair* %pair, i32 0, i32 1, i32 1
; CHECK-NEXT: store
; CHECK-NEXT: ret void
%struct.Pair = type { i32, [2 x float] }
@tile = addrspace(3) global [8 x float] undef
define void @main(i32 %i, %struct.Pair* %pair) {
  %bytes = shl i32 %i, 2
  %p = getelementptr i8, ptr addrspace(3) @tile, i32 %bytes
  %v = load float, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i32 12)
  store float %v, ptr addrspace(3) %p
  %f = getelementptr i8, ptr %pair, i32 8
  store float %v, ptr %f
  %outside = getelementptr [8 x float], ptr addrspace(3) @tile, i32 0, i32 8
  store float %v, ptr addrspace(3) %outside
  ret void
}
