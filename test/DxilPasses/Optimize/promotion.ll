; Local variables become values, with a phi only where one is read.
; RUN: dxopt %s -dxil-optimize -S | FileCheck %s --implicit-check-not=alloca
declare void @use(i32)

; CHECK-LABEL: @swapInLoop(
; CHECK-DAG: %[[A:[0-9a-z.]+]] = phi i32 [ %x, %entry ], [ %[[B:[0-9a-z.]+]], %loop ]
; CHECK-DAG: phi i32 [ %y, %entry ], [ %{{[0-9a-z.]+}}, %loop ]
; CHECK: call void @use(i32 %[[A]])
; CHECK: ret i32 %[[B]]
define i32 @swapInLoop(i32 %x, i32 %y) {
entry:
  %pair = alloca [2 x i32]
  %first = getelementptr [2 x i32], [2 x i32]* %pair, i32 0, i32 0
  %second = getelementptr [2 x i32], [2 x i32]* %pair, i32 0, i32 1
  store i32 %x, i32* %first
  store i32 %y, i32* %second
  br label %loop
loop:
  %a = load i32, i32* %first
  %b = load i32, i32* %second
  call void @use(i32 %a)
  store i32 %b, i32* %first
  store i32 %a, i32* %second
  %again = icmp ult i32 %a, 9
  br i1 %again, label %loop, label %done
done:
  %last = load i32, i32* %first
  ret i32 %last
}

; A store on one side does not reach the other, nor does one that cannot run.
; CHECK-LABEL: @sides(
; CHECK: call void @use(i32 2)
; CHECK: %[[MET:.*]] = phi i32 [ 2, %then ], [ 1, %else ]
; CHECK: ret i32 %[[MET]]
define i32 @sides(i1 %c) {
entry:
  %p = alloca i32
  store i32 1, i32* %p
  br i1 %c, label %then, label %else
then:
  store i32 2, i32* %p
  %two = load i32, i32* %p
  call void @use(i32 %two)
  br label %done
else:
  %one = load i32, i32* %p
  call void @use(i32 %one)
  call void @use(i32 %one)
  br label %done
never:
  %any = load i32, i32* %p
  store i32 %any, i32* %p
  br label %done
done:
  %met = load i32, i32* %p
  ret i32 %met
}
