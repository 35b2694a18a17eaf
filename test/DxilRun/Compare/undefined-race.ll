; All threads store to one word. Where A's value is undefined, B may give each its own.
; RUN: sed -e '/;A$/d' -e 's/^;B//' %s > %t.own.ll
; RUN: dxdiff %s %t.own.ll | FileCheck %s
; CHECK: main: the same

; Where all of A's threads store 7, that is no race, and B's is a new one.
; RUN: sed 's/i32 undef ;A/i32 7/' %s > %t.seven.ll
; RUN: not dxdiff %t.seven.ll %t.own.ll | FileCheck %s --check-prefix=DEFINED
; DEFINED: main: different with seed 1 in a race
%dx.types.Handle = type { i8* }
%struct.RWByteAddressBuffer = type { i32 }

define void @main() {
  %buffer = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %id = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %value = select i1 false, i32 %id, i32 undef ;A
;B %value = add i32 %id, 0
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %buffer, i32 0, i32 undef, i32 %value, i32 undef, i32 undef, i32 undef, i8 1)
  ret void
}

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.flattenedThreadIdInGroup.i32(i32)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.resources = !{!2}
!dx.entryPoints = !{!4}
!0 = !{i32 1, i32 0}
!1 = !{!"cs", i32 6, i32 0}
!2 = !{null, !{!3}, null, null}
!3 = !{i32 0, %struct.RWByteAddressBuffer* undef, !"words", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!4 = !{void ()* @main, !"main", null, !2, !{i32 4, !{i32 8, i32 1, i32 1}}}
