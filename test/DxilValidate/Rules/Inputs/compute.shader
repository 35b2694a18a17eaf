%Pair = type { i32, float }

@shared = external addrspace(3) global [8 x i32], align 4
@table = internal constant [2 x i32] [i32 3, i32 5]

define void @main() {
entry:
  %local = alloca [4 x i32], align 4
  %id = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %real = uitofp i32 %id to float
  %odd = icmp eq i32 %id, 1
  %slot = getelementptr [8 x i32], [8 x i32] addrspace(3)* @shared, i32 0, i32 %id
  %row = getelementptr [2 x i32], [2 x i32]* @table, i32 0, i32 %id
  ; More code.
  br label %loop

loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %count, 1
  store i32 %next, i32 addrspace(3)* %slot, align 4
  %again = icmp ult i32 %next, %id
  br i1 %again, label %loop, label %done

done:
  ret void
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.valver = !{!2}
!0 = !{i32 1, i32 6}
!1 = !{!"cs", i32 6, i32 6}
!2 = !{i32 1, i32 10}

!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !4}
!4 = !{i32 4, !{i32 8, i32 1, i32 1}}
