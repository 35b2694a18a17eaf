; Conversions keep their rounding and saturation, elements are reached in three ways, and
; constructs that differ only in their result get declarations of their own.
; RUN: dxspv from-llvm %s --untyped-pointers --validate -o %t.spv
; RUN: dxspv opt %t.spv -S | FileCheck %s
; RUN: dxspv to-llvm %t.spv | llvm-cxxfilt | FileCheck %s --check-prefix=BACK --implicit-check-not=@_Z
; CHECK-DAG: OpDecorate %bytes FPRoundingMode RTN
; CHECK-DAG: OpDecorate %bytes SaturatedConversion
; CHECK: %bytes = OpConvertFToS
; CHECK: %brain = OpFConvert
; CHECK: %third = OpCompositeExtract %float %c 2
; CHECK: %patched = OpCompositeInsert {{.*}} %third %a 0
; CHECK: OpUntypedAccessChainKHR {{.*}} %i
; CHECK: OpFNegate
; BACK: %c = {{.*}} @__spirv_CompositeConstruct(float)
; BACK: %a = {{.*}} @__spirv_CompositeConstruct_R{{.*}}float_3_8_8_0(float)
; BACK: @__spirv_ConvertFToS_R{{.*}}char_3_8_8_2_sat_rtn(
; BACK: @__spirv_FConvert_R{{.*}}bfloat16_3_8_8_2(
; BACK: @__spirv_CompositeExtract({{.*}} %c, i32 2)
; BACK: @__spirv_CompositeInsert(float, {{.*}}(float %third, {{.*}} %a, i32 0)
%A = type target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 0)
%C = type target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)
%Bytes = type target("spirv.CooperativeMatrixKHR", i8, 3, 8, 8, 2)
%Brain = type target("spirv.CooperativeMatrixKHR", bfloat, 3, 8, 8, 2)

define spir_func %C @operations(float %x, i32 %i) {
  %c = call %C @_Z26__spirv_CompositeConstructf(float %x)
  %a = call %A @_Z26__spirv_CompositeConstructf.1(float %x)
  %bytes = call %Bytes @__spirv_ConvertFToS_sat_rtn(%C %c)
  %brain = call %Brain @__spirv_FConvert(%C %c)
  %third = call float @__spirv_CompositeExtract(%C %c, i32 2)
  %patched = call %A @__spirv_CompositeInsert(float %third, %A %a, i32 0)
  %indexed = call %C @__spirv_VectorInsertDynamic(%C %c, float 1.0, i32 %i)
  %negated = call %C @__spirv_FNegate(%C %indexed)
  ret %C %negated
}

declare %C @_Z26__spirv_CompositeConstructf(float)
declare %A @_Z26__spirv_CompositeConstructf.1(float)
declare %Bytes @__spirv_ConvertFToS_sat_rtn(%C)
declare %Brain @__spirv_FConvert(%C)
declare float @__spirv_CompositeExtract(%C, i32)
declare %A @__spirv_CompositeInsert(float, %A, i32)
declare %C @__spirv_VectorInsertDynamic(%C, float, i32)
declare %C @__spirv_FNegate(%C)
