; A frozen value is the same at each use, which OpUndef is not.
; RUN: dxspv from-llvm %s --validate -S | FileCheck %s
; CHECK: OpISub %uint %uint_0 %uint_0
define i32 @f() {
  %x = freeze i32 poison
  %zero = sub i32 %x, %x
  ret i32 %zero
}
