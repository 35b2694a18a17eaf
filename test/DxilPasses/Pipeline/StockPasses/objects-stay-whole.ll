; SROA makes a handle a value, and leaves a library's matrix in one piece. Rows of
; three floats have no padding, so the last element is not the field after it.
; RUN: dxopt %s -sroa -gvn -dxil-legalize -instsimplify -S | FileCheck %s --implicit-check-not=volatile
; CHECK-LABEL: @handle
; CHECK-NEXT: ret %dx.types.Handle %h
; CHECK-LABEL: @matrix
; CHECK: store %class.matrix.float.2.3 %m,
; CHECK-LABEL: @rows
; CHECK: ret float 5.0
%dx.types.Handle = type { i8* }
%class.matrix.float.2.3 = type { [2 x <3 x float>] }
define %dx.types.Handle @handle(%dx.types.Handle %h) {
  %slot = alloca %dx.types.Handle
  store %dx.types.Handle %h, %dx.types.Handle* %slot
  %v = load %dx.types.Handle, %dx.types.Handle* %slot
  ret %dx.types.Handle %v
}
define <6 x float> @matrix(%class.matrix.float.2.3 %m) {
  %slot = alloca <6 x float>
  %cast = bitcast <6 x float>* %slot to %class.matrix.float.2.3*
  store %class.matrix.float.2.3 %m, %class.matrix.float.2.3* %cast
  %v = load <6 x float>, <6 x float>* %slot
  ret <6 x float> %v
}
define float @rows(%class.matrix.float.2.3* %m) {
  %flat = bitcast %class.matrix.float.2.3* %m to <6 x float>*
  store <6 x float> <float 1.0, float 2.0, float 3.0, float 4.0, float 5.0, float 6.0>, <6 x float>* %flat
  %p = getelementptr %class.matrix.float.2.3, %class.matrix.float.2.3* %m, i32 0, i32 0, i32 1, i32 1
  %v = load float, float* %p
  ret float %v
}
