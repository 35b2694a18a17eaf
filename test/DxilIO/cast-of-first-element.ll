; LLVM folds the address of a first element into that of its variable. A cast of
; it still keeps the size of the pointee, as the validator demands.
; RUN: dxopt %s --reencode -S | FileCheck %s
; CHECK: bitcast float addrspace(3)* getelementptr inbounds ([8 x float], [8 x float] addrspace(3)* @shared, i32 0, i32 0) to i32 addrspace(3)*
@shared = addrspace(3) global [8 x float] undef

define void @main() {
  %bits = bitcast float addrspace(3)* getelementptr inbounds ([8 x float], [8 x float] addrspace(3)* @shared, i32 0, i32 0) to i32 addrspace(3)*
  store i32 1, i32 addrspace(3)* %bits
  ret void
}
