%Payload = type { [4 x i32] }

define void @main() {
entry:
  %payload = alloca %Payload, align 4
  %id = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %first = icmp eq i32 %id, 0
  ; More code.
  call void @dx.op.dispatchMesh.Payload(i32 173, i32 1, i32 1, i32 1, %Payload* %payload)
  br label %done

done:
  ret void
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.valver = !{!2}
!0 = !{i32 1, i32 5}
!1 = !{!"as", i32 6, i32 5}
!2 = !{i32 1, i32 10}

!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 10, !4}}
; Threads, payload size.
!4 = !{!{i32 32, i32 1, i32 1}, i32 16}
