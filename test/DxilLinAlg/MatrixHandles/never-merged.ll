; Equal creations stay apart: in one block, in two branches, and in a loop.
; RUN: %{shader} | dxopt - --emit=llvm -o=%t.ll
; RUN: opt -S %t.ll -passes='early-cse,gvn,gvn-hoist,gvn-sink,simplifycfg<hoist-common-insts;sink-common-insts>,loop-mssa(licm),adce' | FileCheck %s
; CHECK: entry:
; CHECK-COUNT-2: @dx.op.createMatrix
; CHECK: left:
; CHECK-NEXT: @dx.op.createMatrix
; CHECK: right:
; CHECK-NEXT: @dx.op.createMatrix
; CHECK: loop:
; CHECK-NEXT: @dx.op.createMatrix
define void @main() {
entry:
  %binding = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %binding, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %id = call i32 @dx.op.groupId.i32(i32 94, i32 0)
  %flag = icmp eq i32 %id, 0
  %a.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %a = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %a.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  %b.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %b = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %b.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  call void @dx.op.matrixStoreToDescriptor(i32 0, %dx.types.MatrixRef %a, %dx.types.Handle %out, i32 0, i32 32, i32 0)
  call void @dx.op.matrixStoreToDescriptor(i32 0, %dx.types.MatrixRef %b, %dx.types.Handle %out, i32 0, i32 32, i32 0)
  br i1 %flag, label %left, label %right
left:
  %c.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %c = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %c.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  call void @dx.op.matrixStoreToDescriptor(i32 0, %dx.types.MatrixRef %c, %dx.types.Handle %out, i32 0, i32 32, i32 0)
  br label %join
right:
  %d.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %d = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %d.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  call void @dx.op.matrixStoreToDescriptor(i32 0, %dx.types.MatrixRef %d, %dx.types.Handle %out, i32 0, i32 32, i32 0)
  br label %join
join:
  br label %loop
loop:
  %e.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %e = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %e.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  call void @dx.op.matrixStoreToDescriptor(i32 0, %dx.types.MatrixRef %e, %dx.types.Handle %out, i32 0, i32 32, i32 0)
  br i1 %flag, label %loop, label %done
done:
  ret void
}
