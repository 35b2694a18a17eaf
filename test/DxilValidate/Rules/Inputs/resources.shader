%Texels = type { <4 x float> }
%Word = type { i32 }
%Constants = type { float, float, [2 x float] }

define void @main() {
  %u = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)
  %n = fptoui float %u to i32
  %texture = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %cube = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 1, i32 1, i1 false)
  %multisampled = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 2, i32 2, i1 false)
  %raw = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 3, i32 3, i1 false)
  %image = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %structured = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 1, i32 1, i1 false)
  %typed = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 2, i32 2, i1 false)
  %constants = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
  %sampler = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
  %comparer = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 1, i32 1, i1 false)
  ; More code.
  ret void
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.valver = !{!2}
!0 = !{i32 1, i32 5}
!1 = !{!"ps", i32 6, i32 5}
!2 = !{i32 1, i32 10}

!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", !{!{!4}, null, null}, !5, !{i32 0, i64 16}}
!4 = !{i32 0, !"U", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null}

!dx.resources = !{!5}
!5 = !{!{!10, !11, !12, !13}, !{!20, !21, !22}, !{!30}, !{!40, !41}}
; Id, symbol, name, space, register, count; then kind, samples, tags.
!10 = !{i32 0, %Texels* undef, !"texture", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}
!11 = !{i32 1, %Texels* undef, !"cube", i32 0, i32 1, i32 1, i32 5, i32 0, !{i32 0, i32 9}}
!12 = !{i32 2, %Texels* undef, !"multisampled", i32 0, i32 2, i32 1, i32 3, i32 4, !{i32 0, i32 9}}
!13 = !{i32 3, %Word* undef, !"raw", i32 0, i32 3, i32 1, i32 11, i32 0, null}
; Then kind, coherent, counter, rasterizer ordered, tags.
!20 = !{i32 0, %Texels* undef, !"image", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}
!21 = !{i32 1, %Word* undef, !"structured", i32 0, i32 1, i32 1, i32 12, i1 false, i1 true, i1 false, !{i32 1, i32 4}}
!22 = !{i32 2, %Texels* undef, !"typed", i32 0, i32 2, i32 1, i32 10, i1 false, i1 false, i1 false, !{i32 0, i32 9}}
; Then size; or mode.
!30 = !{i32 0, %Constants* undef, !"constants", i32 0, i32 0, i32 1, i32 36, null}
!40 = !{i32 0, %Word* undef, !"sampler", i32 0, i32 0, i32 1, i32 0, null}
!41 = !{i32 1, %Word* undef, !"comparer", i32 0, i32 1, i32 1, i32 1, null}

!dx.typeAnnotations = !{!50}
!50 = !{i32 0, %Constants undef, !{i32 36, !51, !52, !53}}
!51 = !{i32 6, !"first", i32 3, i32 0, i32 7, i32 9}
!52 = !{i32 6, !"second", i32 3, i32 4, i32 7, i32 9}
!53 = !{i32 6, !"array", i32 3, i32 16, i32 7, i32 9}
