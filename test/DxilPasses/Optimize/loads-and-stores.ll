; A load is reused until something is written, on any path.
; RUN: dxopt %s -dxil-optimize -S | FileCheck %s
; CHECK: %first = call
; CHECK-NOT: %again = call
; CHECK: %after = call
%dx.types.Handle = type { i8* }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
define i32 @main(%dx.types.Handle %h, i1 %c) {
  %first = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %h, i32 0, i32 undef)
  %a = extractvalue %dx.types.ResRet.i32 %first, 0
  br i1 %c, label %write, label %done
write:
  %again = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %h, i32 0, i32 undef) nounwind
  %b = extractvalue %dx.types.ResRet.i32 %again, 1
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %h, i32 0, i32 undef, i32 %b, i32 %b, i32 %b, i32 %b, i8 15)
  br label %done
done:
  %after = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %h, i32 0, i32 undef)
  %d = extractvalue %dx.types.ResRet.i32 %after, 0
  %sum = add i32 %a, %d
  ret i32 %sum
}
declare %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32, %dx.types.Handle, i32, i32)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)
