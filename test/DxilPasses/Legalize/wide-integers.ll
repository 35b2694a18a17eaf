; lib_6_x may have the wide integers that DXC's SROA makes, and nothing else does.
; RUN: sed 's/MINOR/15/' %s | dxopt --emit=bitcode -o=%t.bc
; RUN: dxopt %t.bc -dxil-legalize -S | FileCheck %s --check-prefix=OFFLINE
; RUN: sed 's/MINOR/6/' %s | dxopt -dxil-legalize -S | FileCheck %s --implicit-check-not=i96 --implicit-check-not=i128
%struct.S = type { float, i32, float }

; OFFLINE: and i128 %bits, -18446744069414584321
; CHECK-LABEL: @lanes(
; CHECK-NOT:   i32 1
; CHECK:       insertelement <4 x float> %{{.*}}, float 0.000000e+00, i32 1
define <4 x float> @lanes(<4 x float> %v) {
  %bits = bitcast <4 x float> %v to i128
  %cleared = and i128 %bits, -18446744069414584321
  %r = bitcast i128 %cleared to <4 x float>
  ret <4 x float> %r
}

; Memory is read and written by the scalars that it has.
; CHECK-LABEL: @copy(
; CHECK:       load float
; CHECK:       load i32
; CHECK:       load float
; CHECK:       store float
; CHECK:       %[[MIDDLE:.*]] = getelementptr inbounds %struct.S, %struct.S* %to, i32 0, i32 1
; CHECK-NEXT:  store i32 %{{.*}}, i32* %[[MIDDLE]]
; CHECK:       store float
define void @copy(%struct.S* %from, %struct.S* %to) {
  %source = bitcast %struct.S* %from to i96*
  %all = load i96, i96* %source, align 4
  %target = bitcast %struct.S* %to to i96*
  store i96 %all, i96* %target, align 4
  ret void
}
!dx.shaderModel = !{!0}
!0 = !{!"lib", i32 6, i32 MINOR}
