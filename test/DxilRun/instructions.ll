; What DXC seldom emits, and libraries or other passes do.
; DEFINE: %{run} = dxrun %s --bind u0=16 --print u0:x32 -E
; RUN: %{run} swaps | grep -x '00000002 00000001 00000002 00000001'
; RUN: %{run} irreducible | grep -x '00000015 00000016 00000015 00000016'
; RUN: %{run} wide | grep -x '00030002 00030002 00030002 00030002'
; RUN: %{run} elements | grep -x '00000015 00000015 0000000a 00000014'
; RUN: not %{run} recurses 2>&1 | grep 'DXIL does not allow recursion'
; RUN: not %{run} foreign 2>&1 | FileCheck %s
; CHECK: this instruction cannot be run
; CHECK: note: at {{.*}} ptrtoint
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%struct.RWByteAddressBuffer = type { i32 }

define internal void @put(i32 %value) {
  %out = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %lane = call i32 @dx.op.waveGetLaneIndex(i32 111)
  %offset = shl i32 %lane, 2
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %out, i32 %offset, i32 undef, i32 %value, i32 undef, i32 undef, i32 undef, i8 1)
  ret void
}

; Phis take their values at once, and a lane that has left keeps its own.
define void @swaps() {
entry:
  %lane = call i32 @dx.op.waveGetLaneIndex(i32 111)
  br label %loop
loop:
  %a = phi i32 [1, %entry], [%b, %loop]
  %b = phi i32 [2, %entry], [%a, %loop]
  %round = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %round, 1
  %done = icmp eq i32 %round, %lane
  br i1 %done, label %end, label %loop
end:
  call void @put(i32 %b)
  ret void
}

define void @irreducible() {
entry:
  %lane = call i32 @dx.op.waveGetLaneIndex(i32 111)
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %one, label %ten
one:
  %a = phi i32 [0, %entry], [%d, %ten]
  %b = add i32 %a, 1
  br label %ten
ten:
  %c = phi i32 [0, %entry], [%b, %one]
  %d = add i32 %c, 10
  %more = icmp ult i32 %d, 20
  br i1 %more, label %one, label %end
end:
  call void @put(i32 %d)
  ret void
}

; The part that was never set is shifted or cut away.
define void @wide() {
  %memory = alloca [3 x i32]
  %first = getelementptr [3 x i32], [3 x i32]* %memory, i32 0, i32 0
  %second = getelementptr [3 x i32], [3 x i32]* %memory, i32 0, i32 1
  store i32 131073, i32* %first
  store i32 262147, i32* %second
  %whole = bitcast [3 x i32]* %memory to i96*
  %bits = load i96, i96* %whole
  %shifted = lshr i96 %bits, 16
  %middle = trunc i96 %shifted to i32
  call void @put(i32 %middle)
  ret void
}

define void @elements() {
  %lane = call i32 @dx.op.waveGetLaneIndex(i32 111)
  %set = insertelement <4 x i32> <i32 10, i32 20, i32 30, i32 40>, i32 21, i32 %lane
  %mixed = shufflevector <4 x i32> %set, <4 x i32> undef, <4 x i32> <i32 0, i32 1, i32 0, i32 1>
  %own = extractelement <4 x i32> %mixed, i32 %lane
  call void @put(i32 %own)
  ret void
}

define void @recurses() {
  call void @recurses()
  ret void
}

define void @foreign() {
  %memory = alloca i32
  %address = ptrtoint i32* %memory to i32
  call void @put(i32 %address)
  ret void
}

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.waveGetLaneIndex(i32)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.resources = !{!2}
!dx.entryPoints = !{!5, !8, !9, !10, !11, !12, !13}

!0 = !{i32 1, i32 3}
!1 = !{!"lib", i32 6, i32 3}
!2 = !{null, !3, null, null}
!3 = !{!4}
!4 = !{i32 0, %struct.RWByteAddressBuffer* undef, !"out", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!5 = !{null, !"", null, !2, null}
!6 = !{i32 8, i32 5, i32 4, !7}
!7 = !{i32 4, i32 1, i32 1}
!8 = !{void ()* @swaps, !"swaps", null, null, !6}
!9 = !{void ()* @irreducible, !"irreducible", null, null, !6}
!10 = !{void ()* @wide, !"wide", null, null, !6}
!11 = !{void ()* @elements, !"elements", null, null, !6}
!12 = !{void ()* @recurses, !"recurses", null, null, !6}
!13 = !{void ()* @foreign, !"foreign", null, null, !6}
