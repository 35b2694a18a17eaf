; The first pass after which the shader is invalid is named.
; RUN: not dxopt %s -passes=dce,simplifycfg,adce --check-each 2>&1 | FileCheck %s
; CHECK: error: {{.*}}after simplifycfg: {{.*}}SV_Position
; RUN: not dxopt %{inputs}/compile/cs_exposure_histogram.dxil -passes=gvn,reg2mem,mem2reg --check-each 2>&1 | FileCheck %s --check-prefix=RULE
; RULE: after reg2mem: {{.*}}[INSTR.FAILTORESLOVETGSMPOINTER]

; What was invalid before is not blamed on a pass.
; RUN: sed 's/i8 3, float/i8 2, float/' %s | dxopt -passes=dce --check-each

define void @main() {
entry:
  %unused = add i32 1, 2
  br i1 false, label %write, label %done
write:
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float 1.0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float 1.0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float 1.0)
  br label %done
done:
  ret void
}

declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) nounwind

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 6}
!2 = !{!"vs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !4, null, null}
!4 = !{null, !5, null}
!5 = !{!6}
!6 = !{i32 0, !"SV_Position", i8 9, i8 3, !7, i8 4, i32 1, i8 4, i32 0, i8 0, !8}
!7 = !{i32 0}
!8 = !{i32 3, i32 15}
