; What the legalizer cannot replace is an error, never wrong output.
; RUN: not dxopt %s -dxil-legalize -o=%t.bc 2>&1 | FileCheck %s
; CHECK: no-dxil-form.ll: in @main: DXIL has no @llvm.pow.f64
; CHECK: --emit=llvm
define double @main(double %x) {
  %y = call double @llvm.pow.f64(double %x, double %x)
  ret double %y
}
