; Addresses in bytes, as instcombine leaves them, become indices.
; RUN: dxopt %s -dxil-legalize -S -o=%t.ll
; RUN: FileCheck %s --implicit-check-not=i8 < %t.ll
; RUN: dxdiff %s %t.ll

; CHECK: define i32 @counted_on(
define i32 @counted_on(i32 %x) {
  %slots = alloca [4 x i32]
  store [4 x i32] [i32 5, i32 6, i32 7, i32 8], ptr %slots
  %bytes = and i32 %x, 8
  %first = getelementptr i8, ptr %slots, i32 %bytes
  %a = load i32, ptr %first
  %second = getelementptr i8, ptr %first, i32 4
  %b = load i32, ptr %second
  %product = mul i32 %a, %b
  ret i32 %product
}

; CHECK: define i32 @of_vector(
define i32 @of_vector(i1 %c) {
  %lanes = alloca <3 x i32>
  store <3 x i32> <i32 5, i32 6, i32 7>, ptr %lanes
  %bytes = select i1 %c, i32 4, i32 0
  %lane = getelementptr i8, ptr %lanes, i32 %bytes
  %value = load i32, ptr %lane
  ret i32 %value
}

; CHECK: define i32 @of_choice(
define i32 @of_choice(i1 %c) {
  %a = alloca [2 x i32]
  %b = alloca [2 x i32]
  store [2 x i32] [i32 1, i32 2], ptr %a
  store [2 x i32] [i32 3, i32 4], ptr %b
  %chosen = select i1 %c, ptr %a, ptr %b
  %second = getelementptr i8, ptr %chosen, i32 4
  %value = load i32, ptr %second
  ret i32 %value
}

; CHECK: define i32 @of_phi(
define i32 @of_phi(i1 %c) {
entry:
  %slots = alloca [4 x i32]
  store [4 x i32] [i32 1, i32 2, i32 4, i32 8], ptr %slots
  %half = getelementptr i8, ptr %slots, i32 8
  br i1 %c, label %other, label %done
other:
  br label %done
done:
  %chosen = phi ptr [ %slots, %entry ], [ %half, %other ]
  %second = getelementptr i8, ptr %chosen, i32 4
  %a = load i32, ptr %chosen
  %b = load i32, ptr %second
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK: define i32 @walking(
define i32 @walking(i32 %x) {
entry:
  %slots = alloca [4 x i32]
  store [4 x i32] [i32 1, i32 2, i32 4, i32 8], ptr %slots
  %last = and i32 %x, 3
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %more, %loop ]
  %at = phi ptr [ %slots, %entry ], [ %next, %loop ]
  %value = load i32, ptr %at
  %next = getelementptr i8, ptr %at, i32 4
  %more = add i32 %count, 1
  %ends = icmp eq i32 %count, %last
  br i1 %ends, label %done, label %loop
done:
  ret i32 %value
}

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 9}
!1 = !{!"lib", i32 6, i32 9}
!2 = !{null, !"", null, null, null}
