; One createMatrix in a loop makes many matrices; that of the trip before is not this one.
; RUN: %{shader} | not dxopt - -dxil-late 2>&1 | FileCheck %s
; CHECK: cannot be traced to exactly one createMatrix
; CHECK-NEXT: note: it passes through %previous = phi
define void @main() {
entry:
  %id = call i32 @dx.op.groupId.i32(i32 94, i32 0)
  %flag = icmp eq i32 %id, 0
  br label %loop
loop:
  %previous = phi %dx.types.MatrixRef [ undef, %entry ], [ %m, %loop ]
  %m.ref = call %dx.types.MatrixRef @dx.op.createMatrix(i32 0)
  %m = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %m.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  call void @dx.op.fillMatrix.i32(i32 0, %dx.types.MatrixRef %previous, i32 1)
  br i1 %flag, label %loop, label %done
done:
  ret void
}
