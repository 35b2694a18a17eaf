; Jump threading can give a loop two entries, which DXC lets into a library and the validator refuses in a shader.
; RUN: dxopt %s -dxil-legalize --emit=container -o=%t
; RUN: dxdiff %s %t | FileCheck %s
; RUN: dxopt %t -S | FileCheck %s --check-prefix=GUARD
; RUN: %if dxc %{ %{dxv} %t %}
; CHECK: branch: the same
; CHECK: choice: the same

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

; GUARD-LABEL: define i32 @branch(
; GUARD: phi i1
define i32 @branch(i1 %skip, i32 %x) {
entry:
  br i1 %skip, label %second, label %first
first:
  %a = phi i32 [ %x, %entry ], [ %sum, %second ]
  %i = phi i32 [ 0, %entry ], [ %next, %second ]
  %tripled = mul i32 %a, 3
  br label %second
second:
  %b = phi i32 [ %x, %entry ], [ %tripled, %first ]
  %j = phi i32 [ 0, %entry ], [ %i, %first ]
  %sum = add i32 %b, 5
  %next = add i32 %j, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %first, label %done
done:
  ret i32 %sum
}

; GUARD-LABEL: define i32 @choice(
; GUARD: phi i1
define i32 @choice(i32 %way) {
entry:
  switch i32 %way, label %first [ i32 1, label %second  i32 2, label %second ]
first:
  %i = phi i32 [ 0, %entry ], [ %next, %second ]
  %more = add i32 %i, 2
  br label %second
second:
  %j = phi i32 [ 1, %entry ], [ 1, %entry ], [ %more, %first ]
  %next = add i32 %j, 1
  switch i32 %next, label %first [ i32 8, label %done  i32 9, label %done ]
done:
  ret i32 %next
}

!dx.version = !{!0}
!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 6}
!1 = !{!"lib", i32 6, i32 6}
!2 = !{null, !"", null, null, null}
