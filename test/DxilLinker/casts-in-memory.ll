; A variable may be read and written through any type that has its bytes.
; main counts the wrong results.
; RUN: dxopt %s -Vd --emit=container -o=%t.lib
; RUN: dxlink -T lib_6_8 %t.lib -Od -Fo %t && dxopt %t --emit=llvm -o=%t.ll
; RUN: FileCheck %s < %t.ll --implicit-check-not="alloca %%Mixed"
; The interpreter has no freeze.
; RUN: sed 's/freeze i32/add i32 0,/' %t.ll | lli --force-interpreter
; CHECK: alloca [6 x i32]
target datalayout = "e-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%Mixed = type { i16, i16, [2 x <3 x i32>], float }

; The count of arguments is 1, which the linker cannot know.
define i32 @main(i32 %one) {
  %mixed = alloca %Mixed
  %word = bitcast %Mixed* %mixed to i32*
  store i32 u0x00050007, i32* %word
  %second = getelementptr %Mixed, %Mixed* %mixed, i32 0, i32 1
  %five = load i16, i16* %second
  %a = icmp ne i16 %five, 5

  %rows = getelementptr %Mixed, %Mixed* %mixed, i32 0, i32 2
  %flat = bitcast [2 x <3 x i32>]* %rows to <6 x i32>*
  store <6 x i32> <i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, <6 x i32>* %flat
  %chosen = getelementptr [2 x <3 x i32>], [2 x <3 x i32>]* %rows, i32 0, i32 %one, i32 %one
  %fourteen = load i32, i32* %chosen
  %b = icmp ne i32 %fourteen, 14

  ; The last element and the float, as one integer.
  %last = getelementptr <6 x i32>, <6 x i32>* %flat, i32 0, i32 5
  %real = getelementptr %Mixed, %Mixed* %mixed, i32 0, i32 3
  store float 1.0, float* %real
  %both = bitcast i32* %last to i64*
  %joined = load i64, i64* %both
  %c = icmp ne i64 %joined, u0x3F8000000000000F

  ; The high half of an element.
  %halves = bitcast i32* %last to [2 x i16]*
  %high = getelementptr [2 x i16], [2 x i16]* %halves, i32 0, i32 1
  store i16 2, i16* %high
  %patched = load i32, i32* %last
  %d = icmp ne i32 %patched, u0x0002000F

  ; A lane, by way of one wide integer.
  %row = getelementptr [2 x <3 x i32>], [2 x <3 x i32>]* %rows, i32 0, i32 0
  %lanes = load <3 x i32>, <3 x i32>* %row
  %wide = bitcast <3 x i32> %lanes to i96
  %shifted = lshr i96 %wide, 64
  %twelve = trunc i96 %shifted to i32
  %e = icmp ne i32 %twelve, 12

  %ab = or i1 %a, %b
  %cd = or i1 %c, %d
  %abcd = or i1 %ab, %cd
  %any = or i1 %abcd, %e
  %wrong = zext i1 %any to i32
  ret i32 %wrong
}

!dx.version = !{!0}
!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!0 = !{i32 1, i32 8}
!1 = !{!"lib", i32 6, i32 8}
!2 = !{null, !"", null, null, !3}
!3 = !{i32 0, i64 8388640}
