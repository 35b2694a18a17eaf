; Forms that SPIR-V lacks: vectors of 1 and 6, a mask as an integer, a private constant, two
; edges to one block, and a block before its dominator.
; RUN: dxspv from-llvm %s --validate -o - | dxspv to-llvm - | opt -O1 -S | FileCheck %s
; RUN: dxspv from-llvm %s --untyped-pointers --validate -o - | dxspv to-llvm - | opt -O1 -S | FileCheck %s
; CHECK-LABEL: @test()
; CHECK-NEXT: ret i32 3052
@table = private constant [2 x i32] [i32 1000, i32 3000]

define internal i32 @forms(<3 x i64> %wide, <4 x i32> %v, i32 %key) {
entry:
  br label %first

last:
  %chosen = phi i32 [ %high, %first ], [ %high, %first ], [ 0, %other ]
  %sum = add i32 %chosen, %count
  %slot = getelementptr [2 x i32], ptr @table, i32 0, i32 %key
  %listed = load i32, ptr %slot
  %total = add i32 %sum, %listed
  ret i32 %total

first:
  %halves = bitcast <3 x i64> %wide to <6 x i32>
  %one = shufflevector <6 x i32> %halves, <6 x i32> poison, <1 x i32> <i32 5>
  %high = extractelement <1 x i32> %one, i32 0
  %mask = icmp sgt <4 x i32> %v, zeroinitializer
  %bits = bitcast <4 x i1> %mask to i4
  %count = sext i4 %bits to i32
  switch i32 %key, label %other [ i32 1, label %last
                                  i32 2, label %last ]

other:
  br i1 true, label %last, label %last.again

last.again:
  unreachable
}

define i32 @test() {
  ; 55 in the high half of the last element, the mask 1101 (-3), and 3000.
  %r = call i32 @forms(<3 x i64> <i64 1, i64 2, i64 u0x3700000009>, <4 x i32> <i32 1, i32 0, i32 1, i32 1>, i32 1)
  ret i32 %r
}
