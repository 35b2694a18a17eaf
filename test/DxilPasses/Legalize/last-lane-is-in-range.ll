; A minimum-precision number takes four bytes alone, and to LLVM two in a vector.
; RUN: dxopt %s -dxil-legalize -S | FileCheck %s
; CHECK: store half 0xH54D0
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

define half @lane(i32 %i) {
  %pairs = alloca [2 x <2 x half>]
  %last = getelementptr [2 x <2 x half>], [2 x <2 x half>]* %pairs, i32 0, i32 1, i32 1
  store half 77.0, half* %last
  %chosen = getelementptr [2 x <2 x half>], [2 x <2 x half>]* %pairs, i32 0, i32 %i, i32 %i
  %value = load half, half* %chosen
  ret half %value
}
