; A phi of handles or of an op's results becomes a phi of what went in or came out.
; RUN: dxopt %s -dxil-legalize -S | FileCheck %s --implicit-check-not='phi %%dx'
; CHECK: join:
; CHECK-DAG: [[INDEX:%[0-9]+]] = phi i32 [ %i, %a ], [ 2, %b ]
; CHECK-DAG: %v = phi float
; CHECK: %h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 [[INDEX]], i1 false)
%dx.types.Handle = type { i8* }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
define void @main(i1 %c, i32 %i) {
  br i1 %c, label %a, label %b
a:
  %ha = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 %i, i1 false)
  %ra = call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %ha, i32 0, i32 undef)
  br label %join
b:
  %hb = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 2, i1 false)
  %rb = call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %hb, i32 1, i32 undef)
  br label %join
join:
  %h = phi %dx.types.Handle [ %ha, %a ], [ %hb, %b ]
  %r = phi %dx.types.ResRet.f32 [ %ra, %a ], [ %rb, %b ]
  %v = extractvalue %dx.types.ResRet.f32 %r, 1
  call void @use(%dx.types.Handle %h, float %v)
  ret void
}
declare void @use(%dx.types.Handle, float)
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32, %dx.types.Handle, i32, i32)
