#include "DXIL/ComponentType.h"

using namespace dxc;

constexpr ComponentInfo Components[] = {
    {"Invalid", "invalid", "unknown", "", 0},
    {"I1", "i1", "bool", "", 1},
    {"I16", "i16", "int16_t", "min16i", 16},
    {"U16", "u16", "uint16_t", "min16ui", 16},
    {"I32", "i32", "int", "", 32},
    {"U32", "u32", "uint", "", 32},
    {"I64", "i64", "int64_t", "", 64},
    {"U64", "u64", "uint64_t", "", 64},
    {"F16", "f16", "half", "min16float", 16},
    {"F32", "f32", "float", "", 32},
    {"F64", "f64", "double", "", 64},
    {"SNormF16", "snorm_f16", "snorm_half", "snorm_min16f", 16},
    {"UNormF16", "unorm_f16", "unorm_half", "unorm_min16f", 16},
    {"SNormF32", "snorm_f32", "snorm_float", "", 32},
    {"UNormF32", "unorm_f32", "unorm_float", "", 32},
    {"SNormF64", "snorm_f64", "snorm_double", "", 64},
    {"UNormF64", "unorm_f64", "unorm_double", "", 64},
    {"PackedS8x32", "p32i8", "int8_t_packed", "", 32},
    {"PackedU8x32", "p32u8", "uint8_t_packed", "", 32},
    {"I8", "i8", "int8_t", "", 8},
    {"U8", "u8", "uint8_t", "", 8},
    {"F8_E4M3FN", "f8_e4m3fn", "f8_e4m3fn", "", 8},
    {"F8_E5M2", "f8_e5m2", "f8_e5m2", "", 8},
    {"BFloat16", "bf16", "bfloat16", "", 16},
};
static_assert(std::size(Components) == size_t(ComponentType::Last) + 1);

const ComponentInfo &dxc::getComponentInfo(ComponentType Type) {
  return Components[Type > ComponentType::Last ? 0 : size_t(Type)];
}
