; LLVM counts 8 bytes for a matrix, a device does not: byte offsets and byte counts over
; matrices become members and whole values.
; RUN: dxspv from-llvm %s --validate -S | FileCheck %s --implicit-check-not=OpCopyMemory
; CHECK: [[TILE:%[0-9a-zA-Z_]+]] = OpTypeStruct
; CHECK: [[ZERO:%[0-9]+]] = OpConstantNull %_arr_Tile_uint_3
; CHECK: OpStore %tiles [[ZERO]]
; CHECK: %second = OpPtrAccessChain %_ptr_Function_Tile %tiles %ulong_0 %ulong_1
; CHECK: %count = OpPtrAccessChain %_ptr_Function_uint %tiles %ulong_0 %ulong_2 %uint_1
; CHECK: [[WHOLE:%[0-9]+]] = OpLoad %Tile %second
; CHECK: OpStore {{.*}} [[WHOLE]]
%Tile = type { target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2), i32 }

define spir_func void @copy(ptr %out) {
  %tiles = alloca [3 x %Tile]
  call void @llvm.memset.p0.i64(ptr %tiles, i8 0, i64 48, i1 false)
  %second = getelementptr i8, ptr %tiles, i64 16
  %count = getelementptr i8, ptr %second, i64 24
  store i32 1, ptr %count
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %second, i64 16, i1 false)
  ret void
}
