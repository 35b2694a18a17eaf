; DXC's always-true condition keeps a wave op inside its loop.
; RUN: dxopt %s -sccp -gvn -simplifycfg -S | FileCheck %s
; CHECK: @dx.break.cond = internal constant [1 x i32] zeroinitializer
; CHECK: load i32, i32* getelementptr inbounds ([1 x i32], [1 x i32]* @dx.break.cond, i32 0, i32 0)
@dx.break.cond = internal constant [1 x i32] zeroinitializer
define i32 @main() {
  %v = load i32, i32* getelementptr inbounds ([1 x i32], [1 x i32]* @dx.break.cond, i32 0, i32 0)
  ret i32 %v
}
