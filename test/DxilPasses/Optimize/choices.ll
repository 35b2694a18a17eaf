; Work on selects and phis, and arrays and branches that become selects.
; RUN: dxopt %s -dxil-optimize -S | FileCheck %s
declare void @use(i32)
declare void @useBoth(float, float)

; CHECK-LABEL: @ofConstants(
; CHECK-NEXT: %[[R:.*]] = select i1 %c, i32 15, i32 35
; CHECK-NEXT: ret i32 %[[R]]
define i32 @ofConstants(i1 %c) {
  %chosen = select i1 %c, i32 3, i32 7
  %scaled = mul i32 %chosen, 5
  ret i32 %scaled
}

; CHECK-LABEL: @flagThroughPhi(
; CHECK-NOT: zext
; CHECK: phi i1 [ false, %entry ], [ %b, %then ]
; CHECK-NOT: icmp
; CHECK: ret i1
define i1 @flagThroughPhi(i1 %a, i1 %b) {
entry:
  br i1 %a, label %then, label %done
then:
  call void @use(i32 0)
  %wide = zext i1 %b to i32
  br label %done
done:
  %flag = phi i32 [ 0, %entry ], [ %wide, %then ]
  %isSet = icmp ne i32 %flag, 0
  ret i1 %isSet
}

; CHECK-LABEL: @scaledOrNot(
; CHECK-NEXT: %[[K:.*]] = select i1 %c, float %k, float 1.0
; CHECK-NEXT: fmul fast float %x, %[[K]]
; CHECK-NEXT: fmul fast float %y, %[[K]]
; CHECK-NEXT: call void @useBoth
define void @scaledOrNot(i1 %c, float %x, float %y, float %k) {
  %kx = fmul fast float %x, %k
  %ky = fmul fast float %k, %y
  %newX = select i1 %c, float %kx, float %x
  %newY = select i1 %c, float %ky, float %y
  call void @useBoth(float %newX, float %newY)
  ret void
}

; CHECK-LABEL: @preciseStays(
; CHECK-NEXT: %kx = fmul float %x, %k
define float @preciseStays(i1 %c, float %x, float %k) {
  %kx = fmul float %x, %k
  %newX = select i1 %c, float %kx, float %x
  ret float %newX
}

; Bits 5 to 7 go to bits 2 to 4, and bits 0 and 1 stay clear.
; CHECK-LABEL: @field(
; CHECK-NEXT: %[[DOWN:.*]] = lshr i32 %x, 3
; CHECK-NEXT: and i32 %[[DOWN]], 28
define i32 @field(i32 %x) {
  %down = lshr i32 %x, 5
  %up = shl i32 %down, 2
  %field = and i32 %up, 31
  ret i32 %field
}

; CHECK-LABEL: @shortArray(
; CHECK-NEXT: %[[ONE:.*]] = icmp eq i32 %i, 1
; CHECK-NEXT: %[[FIRST:.*]] = select i1 %[[ONE]], i32 %y, i32 %x
; CHECK-NEXT: %[[TWO:.*]] = icmp eq i32 %i, 2
; CHECK-NEXT: select i1 %[[TWO]], i32 %z, i32 %[[FIRST]]
define i32 @shortArray(i32 %i, i32 %x, i32 %y, i32 %z) {
  %array = alloca [3 x i32]
  %first = getelementptr [3 x i32], [3 x i32]* %array, i32 0, i32 0
  store i32 %x, i32* %first
  %second = getelementptr [3 x i32], [3 x i32]* %array, i32 0, i32 1
  store i32 %y, i32* %second
  %third = getelementptr [3 x i32], [3 x i32]* %array, i32 0, i32 2
  store i32 %z, i32* %third
  %some = getelementptr [3 x i32], [3 x i32]* %array, i32 0, i32 %i
  %element = load i32, i32* %some
  ret i32 %element
}
