; Every pixel takes the branch in the first round, and only some in the second. There the others still
; hold their value of the first round, which makes no derivative. So B may compute it for all.
; RUN: sed -e '/;A$/d' -e 's/^;B//' %s > %t.ll
; RUN: dxdiff %s %t.ll
; RUN: not dxdiff %t.ll %s | grep 'B: undefined'
define void @main() {
entry:
  %x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)
  %some = fcmp olt float %x, 1.0
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %next ]
  %scale = phi float [ 2.0, %entry ], [ 4.0, %next ]
  %taken = or i1 %first, %some
;B %y = fmul float %x, %scale
  br i1 %taken, label %derive, label %next
derive:
  %y = fmul float %x, %scale ;A
  %slope = call float @dx.op.unary.f32(i32 83, float %y)
  br label %next
next:
  %result = phi float [ %slope, %derive ], [ 0.0, %loop ]
  br i1 %first, label %loop, label %end
end:
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %result)
  ret void
}

declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)
declare float @dx.op.unary.f32(i32, float)
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 0}
!1 = !{!"ps", i32 6, i32 0}
!2 = !{void ()* @main, !"main", !{!{!3}, !{!4}, null}, null, null}
!3 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!4 = !{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 0, i32 1, i8 1, i32 0, i8 0, null}
