; Stage and shader model come from the op table; lib_6_x leaves them to the linker.
; RUN: %{shader} | dxopt - -dxil-verify
; RUN: %{shader} | sed 's/"cs", i32 6, i32 10/"ps", i32 6, i32 10/' | not dxopt - -dxil-verify 2>&1 | FileCheck %s --check-prefix=STAGE
; STAGE: in @main: LinAlgFillMatrix is not allowed in the stage pixel
; RUN: %{shader} | sed 's/"cs", i32 6, i32 10/"cs", i32 6, i32 9/' | not dxopt - -dxil-verify 2>&1 | FileCheck %s --check-prefix=MODEL
; MODEL: in @main: LinAlgFillMatrix needs shader model 6.10, but the target is 6.9
; RUN: %{shader} | sed -e 's/"cs", i32 6, i32 10/"lib", i32 6, i32 10/' -e 's/void ()\* @main, !"main"/null, !""/' > %t.ll
; RUN: not dxopt %t.ll -dxil-verify 2>&1 | FileCheck %s --check-prefix=EXPORT
; EXPORT: LinAlgFillMatrix is not allowed in the stage library
; RUN: sed 's/"lib", i32 6, i32 10/"lib", i32 6, i32 15/' %t.ll | dxopt - -dxil-verify
%dx.types.LinAlgMatrixC9M8N8U2S1 = type { i8* }

define void @main() {
  %u0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %u0, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %t0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind zeroinitializer, i32 0, i1 false)
  %in = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %t0, %dx.types.ResourceProperties { i32 11, i32 0 })
  %variable = call i32 @dx.op.waveGetLaneCount(i32 112)
  %v1 = call %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgFillMatrix.mC9M8N8U2S1.i32(i32 -2147483636, i32 0)
  ret void
}

declare %dx.types.LinAlgMatrixC9M8N8U2S1 @dx.op.linAlgFillMatrix.mC9M8N8U2S1.i32(i32, i32)

!dx.targetTypes = !{!20}
!20 = !{%dx.types.LinAlgMatrixC9M8N8U2S1 undef, i32 9, i32 8, i32 8, i32 2, i32 1}
