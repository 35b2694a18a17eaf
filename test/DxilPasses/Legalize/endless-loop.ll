; RUN: not dxopt %s -dxil-legalize 2>&1 | FileCheck %s
; CHECK: in @main: this loop never ends
define void @main() {
  br label %again
again:
  br label %again
}
