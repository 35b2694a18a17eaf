target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64-v1:32-v2:64-v3:128-v4:128-v32:16-v48:16-v64:32-v96:32-v128:32-v192:64-v256:64"
target triple = "dxil-ms-dx"

%struct.RWByteAddressBuffer = type { i32 }

; Function Attrs: convergent
define void @main() #0 {
entry:
  %out = call target("spirv.dx.types.Handle") @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %inside = icmp ult i32 %id, 9
  br i1 %inside, label %write, label %join

write:                                            ; preds = %entry
  call void @dx.op.bufferStore.i32(i32 69, target("spirv.dx.types.Handle") %out, i32 0, i32 undef, i32 77, i32 undef, i32 undef, i32 undef, i8 1)
  %next = add i32 %id, 1
  br label %join

join:                                             ; preds = %write, %entry
  %step = phi i32 [ %next, %write ], [ 0, %entry ]
  %share = udiv i32 1000, %step
  %real = uitofp i32 %id to float
  %ratio = fdiv fast float %real, 0.000000e+00
  %bits = bitcast float %ratio to i32
  call void @dx.op.bufferStore.i32(i32 69, target("spirv.dx.types.Handle") %out, i32 4, i32 undef, i32 %share, i32 %bits, i32 undef, i32 undef, i8 3)
  ret void
}

; Function Attrs: nomerge nounwind willreturn memory(none)
declare i32 @dx.op.threadId.i32(i32, i32) #1

; Function Attrs: nomerge nounwind willreturn memory(none)
declare target("spirv.dx.types.Handle") @dx.op.createHandle(i32, i8, i32, i32, i1) #1

; Function Attrs: nomerge nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @dx.op.bufferStore.i32(i32, target("spirv.dx.types.Handle"), i32, i32, i32, i32, i32, i32, i8) #2

attributes #0 = { convergent }
attributes #1 = { nomerge nounwind willreturn memory(none) }
attributes #2 = { nomerge nounwind willreturn memory(inaccessiblemem: readwrite) }

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.resources = !{!3}
!dx.entryPoints = !{!7}
!dxil.form = !{!10}

!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{null, !4, null, null}
!4 = !{!5}
!5 = !{i32 0, !6, !"Out", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!6 = !{!"dxil.pointer", ptr undef, %struct.RWByteAddressBuffer poison}
!7 = !{ptr @main, !"main", null, !3, !8}
!8 = !{i32 0, i64 16, i32 4, !9}
!9 = !{i32 64, i32 1, i32 1}
!10 = !{i32 1, !"e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"}
