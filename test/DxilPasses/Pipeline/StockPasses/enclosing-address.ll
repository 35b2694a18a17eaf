; GVN merges two equal addresses, and the validator refuses a cast to a larger pointee.
; RUN: dxopt %s -gvn -S | FileCheck %s --implicit-check-not=bitcast
; CHECK: [[WHOLE:%[0-9]+]] = getelementptr inbounds [2 x %struct.Pair], [2 x %struct.Pair]* %all, i32 0, i32 %i{{$}}
; CHECK: call void @use(%struct.Pair* [[WHOLE]])
%struct.Pair = type { i32, i32 }
define void @main([2 x %struct.Pair]* %all, i32 %i) {
  %field = getelementptr [2 x %struct.Pair], [2 x %struct.Pair]* %all, i32 0, i32 %i, i32 0
  store i32 1, i32* %field
  %whole = getelementptr [2 x %struct.Pair], [2 x %struct.Pair]* %all, i32 0, i32 %i
  call void @use(%struct.Pair* %whole)
  ret void
}
declare void @use(%struct.Pair*)
