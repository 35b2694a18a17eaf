; RUN: dxopt %s -dxil-optimize -S | FileCheck %s
@shared = addrspace(3) global [4 x i32] zeroinitializer

; A choice of indices does not become a choice of pointers.
; CHECK-LABEL: @chosenIndex(
; CHECK: %i = select i1 %c, i32 1, i32 2
; CHECK-NOT: select
define i32 @chosenIndex(i1 %c, i32 %j) {
  %array = alloca [4 x i32]
  %i = select i1 %c, i32 1, i32 2
  %chosen = getelementptr inbounds [4 x i32], [4 x i32]* %array, i32 0, i32 %i
  store i32 5, i32* %chosen
  %other = getelementptr inbounds [4 x i32], [4 x i32]* %array, i32 0, i32 %j
  %x = load i32, i32* %other
  ret i32 %x
}

; CHECK-LABEL: @indexInVariable(
; CHECK-NEXT: ret i32 %x
define i32 @indexInVariable(i32 %x) {
  %array = alloca [4 x i32]
  %index = alloca i32
  store i32 2, i32* %index
  %two = getelementptr inbounds [4 x i32], [4 x i32]* %array, i32 0, i32 2
  store i32 %x, i32* %two
  %i = load i32, i32* %index
  %element = getelementptr inbounds [4 x i32], [4 x i32]* %array, i32 0, i32 %i
  %y = load i32, i32* %element
  ret i32 %y
}

; A store reaches a load, and replaces a store, only if nothing is between.
; CHECK-LABEL: @stores(
; CHECK-NOT: store i32 1
; CHECK: store i32 2
; CHECK-NEXT: %seen = load
; CHECK-NEXT: store i32 3
; CHECK-NEXT: store i32 %seen
; CHECK-NEXT: %kept = load
; CHECK-NEXT: ret i32 %kept
define i32 @stores(i32 %i, i32 %j) {
  %p = getelementptr [4 x i32], [4 x i32] addrspace(3)* @shared, i32 0, i32 %i
  %q = getelementptr [4 x i32], [4 x i32] addrspace(3)* @shared, i32 0, i32 %j
  store i32 1, i32 addrspace(3)* %p
  store i32 2, i32 addrspace(3)* %p
  %seen = load i32, i32 addrspace(3)* %q
  store i32 3, i32 addrspace(3)* %p
  %three = load i32, i32 addrspace(3)* %p
  store i32 %seen, i32 addrspace(3)* %q
  %kept = load i32, i32 addrspace(3)* %p
  %zero = sub i32 %three, 3
  %sum = add i32 %kept, %zero
  ret i32 %sum
}
