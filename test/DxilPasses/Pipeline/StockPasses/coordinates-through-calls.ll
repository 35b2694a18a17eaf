; Inputs of a derivative stay above the branch once a call or a variable between
; them is gone, and in a block that a known condition could skip.
; RUN: dxopt %s -passes=inline,sroa,instcombine -S | FileCheck %s
; RUN: dxopt %s -dxil-optimize -S | FileCheck %s --check-prefix=THREAD
; RUN: dxopt %s -passes=jump-threading -S | FileCheck %s --check-prefix=THREAD
declare float @dx.op.unary.f32(i32, float)
declare void @use(float)
declare i1 @decide()

define internal void @slopeIf(i1 %c, float %x) {
  br i1 %c, label %side, label %done
side:
  %d = call float @dx.op.unary.f32(i32 83, float %x)
  call void @use(float %d)
  br label %done
done:
  ret void
}

; CHECK-LABEL: @branchInCallee(
; CHECK-NEXT:  fmul
define void @branchInCallee(i1 %c, float %x) {
  %u = fmul fast float %x, 3.0
  call void @slopeIf(i1 %c, float %u)
  ret void
}

; CHECK-LABEL: @throughVariable(
; CHECK-NEXT:  fmul
define void @throughVariable(i1 %c, float %x) {
  %slot = alloca float
  %u = fmul fast float %x, 3.0
  store float %u, float* %slot
  br i1 %c, label %side, label %done
side:
  %v = load float, float* %slot
  %d = call float @dx.op.unary.f32(i32 83, float %v)
  call void @use(float %d)
  br label %done
done:
  ret void
}

; THREAD-LABEL: @threaded(
; THREAD:       phi i1 [ false, %entry ]
; THREAD-NEXT:  fmul
define void @threaded(i1 %c, float %x) {
entry:
  br i1 %c, label %ask, label %join
ask:
  %answer = call i1 @decide()
  br label %join
join:
  %go = phi i1 [ false, %entry ], [ %answer, %ask ]
  %u = fmul fast float %x, 3.0
  br i1 %go, label %side, label %done
side:
  %d = call float @dx.op.unary.f32(i32 83, float %u)
  call void @use(float %d)
  br label %done
done:
  ret void
}
