%Payload = type { float }
%Attributes = type { float, float }
%Scene = type { i32 }

@scene = external constant %Scene, align 4

define void @generate() {
  %payload = alloca %Payload, align 4
  %loaded = load %Scene, %Scene* @scene, align 4
  %plain = call %dx.types.Handle @dx.op.createHandleForLib.Scene(i32 160, %Scene %loaded)
  %handle = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %plain, %dx.types.ResourceProperties { i32 16, i32 0 })
  %hit = call %dx.types.HitObject @dx.op.hitObject_TraceRay.Payload(i32 262, %dx.types.Handle %handle, i32 0, i32 255, i32 0, i32 1, i32 0, float 0.0, float 0.0, float 0.0, float 0.0, float 1.0, float 0.0, float 0.0, float 9.0, %Payload* %payload)
  %x = call i32 @dx.op.dispatchRaysIndex.i32(i32 145, i8 0)
  ; More code.
  ret void
}

define void @closest(%Payload* %p, %Attributes* %a) {
  ret void
}

define void @callable(%Payload* %parameter) {
  ret void
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.valver = !{!2}
!0 = !{i32 1, i32 9}
!1 = !{!"lib", i32 6, i32 9}
!2 = !{i32 1, i32 10}

!dx.resources = !{!3}
!3 = !{!4, null, null, null}
!4 = !{!5}
!5 = !{i32 0, %Scene* @scene, !"scene", i32 0, i32 0, i32 1, i32 16, i32 0, !{i32 0, i32 4}}

!dx.entryPoints = !{!10, !11, !12, !13}
!10 = !{null, !"", null, !3, null}
!11 = !{void ()* @generate, !"generate", null, null, !{i32 8, i32 7}}
!12 = !{void (%Payload*, %Attributes*)* @closest, !"closest", null, null, !{i32 8, i32 10, i32 6, i32 4, i32 7, i32 8}}
!13 = !{void (%Payload*)* @callable, !"callable", null, null, !{i32 8, i32 12, i32 6, i32 4}}
