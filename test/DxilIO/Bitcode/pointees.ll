; Pointees and the casts that LLVM 22 folds away come back, from each kind of file.
; RUN: dxopt %s -o=%t.bc
; RUN: llvm-dis-14 %t.bc -o - | FileCheck %s
; RUN: dxopt %t.bc -S | FileCheck %s
; RUN: dxopt %s --emit=llvm | opt -passes=verify -S | dxopt -S | FileCheck %s
; RUN: dxopt %s --emit=llvm -o=%t.llvm.bc
; RUN: dxopt %t.llvm.bc -S | FileCheck %s
; CHECK-DAG: %struct.Node = type { i32, %struct.Node*, float addrspace(3)* }
; CHECK-DAG: %struct.OnlyPointedAt = type { half }
; CHECK: @llvm.global_ctors = appending global [1 x { i32, void ()*, i8* }]
; CHECK: define void @main(%struct.Node* noalias {{.*}}%n, %struct.OnlyPointedAt* %other)
; CHECK: load float addrspace(3)*, float addrspace(3)** %field
; CHECK: store i32 1, i32 addrspace(3)* bitcast ({{.*}}[4 x float] addrspace(3)* @tile{{.*}} to i32 addrspace(3)*)
; CHECK: %cast = bitcast float addrspace(3)* %p to i32 addrspace(3)*
; CHECK: = !{%struct.Node* undef, [2 x i32]* undef}
%struct.Node = type { i32, %struct.Node*, float addrspace(3)* }
%struct.OnlyPointedAt = type { half }
@tile = addrspace(3) global [4 x float] undef
@llvm.global_ctors = appending global [1 x { i32, void ()*, i8* }] [{ i32, void ()*, i8* } { i32 65535, void ()* @init, i8* null }]
define void @init() {
  ret void
}
define void @main(%struct.Node* noalias sret %n, %struct.OnlyPointedAt* %other) {
  %field = getelementptr %struct.Node, %struct.Node* %n, i32 0, i32 2
  %p = load float addrspace(3)*, float addrspace(3)** %field
  store i32 1, i32 addrspace(3)* bitcast (float addrspace(3)* getelementptr inbounds ([4 x float], [4 x float] addrspace(3)* @tile, i32 0, i32 0) to i32 addrspace(3)*)
  %cast = bitcast float addrspace(3)* %p to i32 addrspace(3)*
  %old = atomicrmw add i32 addrspace(3)* %cast, i32 1 seq_cst
  ret void
}
!symbols = !{!0}
!0 = !{%struct.Node* undef, [2 x i32]* undef}
