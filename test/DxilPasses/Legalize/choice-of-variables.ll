; An access through a phi of groupshared variables goes back to the branches,
; unless that would take it past another access.
; RUN: dxopt %s -dxil-legalize -S | FileCheck %s
@a = addrspace(3) global i32 undef
@b = addrspace(3) global i32 undef

; CHECK-LABEL: @read(
; CHECK: load i32, i32 addrspace(3)* @a
; CHECK: load i32, i32 addrspace(3)* @b
; CHECK: %x = phi i32 [
define i32 @read(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %p = phi i32 addrspace(3)* [ @a, %entry ], [ @b, %side ]
  %x = load i32, i32 addrspace(3)* %p
  ret i32 %x
}

; CHECK-LABEL: @write(
; CHECK: store i32 1, i32 addrspace(3)* @a
; CHECK: store i32 2, i32 addrspace(3)* @b
define void @write(i1 %c) {
  br i1 %c, label %one, label %two
one:
  br label %join
two:
  br label %join
join:
  %p = phi i32 addrspace(3)* [ @a, %one ], [ @b, %two ]
  %x = phi i32 [ 1, %one ], [ 2, %two ]
  store i32 %x, i32 addrspace(3)* %p
  ret void
}

; CHECK-LABEL: @readAfterWrite(
; CHECK-NOT:  load
; CHECK:      store i32 3,
; CHECK-NEXT: load i32
define i32 @readAfterWrite(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %p = phi i32 addrspace(3)* [ @a, %entry ], [ @b, %side ]
  store i32 3, i32 addrspace(3)* @a
  %x = load i32, i32 addrspace(3)* %p
  ret i32 %x
}
