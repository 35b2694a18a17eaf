; An op's type needs a record, and its name does not make one. Another use may lack it.
; RUN: rm -f %t.ll
; RUN: not dxopt %s -dxil-trim-target-types -o=%t.ll 2>&1 | FileCheck %s --implicit-check-not=C9M8N8U2S1
; RUN: not ls %t.ll
; CHECK: error: {{.*}}missing-record.ll: in @main: %dx.types.LinAlgMatrixC8M4N4U0S1 has no record in !dx.targetTypes
%dx.types.LinAlgMatrixC8M4N4U0S1 = type { i8* }
%dx.types.LinAlgMatrixC9M8N8U2S1 = type { i8* }
declare %dx.types.LinAlgMatrixC8M4N4U0S1 @dx.op.linAlgFillMatrix.mC8M4N4U0S1.i32(i32, i32)
define void @main() {
  %slot = alloca %dx.types.LinAlgMatrixC9M8N8U2S1
  %m = call %dx.types.LinAlgMatrixC8M4N4U0S1 @dx.op.linAlgFillMatrix.mC8M4N4U0S1.i32(i32 -2147483636, i32 0)
  ret void
}
