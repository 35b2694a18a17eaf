// The scalar types that metadata and op operands name by number.
#ifndef DXC_DXIL_COMPONENTTYPE_H
#define DXC_DXIL_COMPONENTTYPE_H

#include <cstdint>

namespace dxc {

enum class ComponentType : uint8_t {
  Invalid,
  I1,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F16,
  F32,
  F64,
  SNormF16,
  UNormF16,
  SNormF32,
  UNormF32,
  SNormF64,
  UNormF64,
  PackedS8x32,
  PackedU8x32,
  I8,
  U8,
  F8E4M3FN,
  F8E5M2,
  BFloat16,
  Last = BFloat16,
};

} // namespace dxc

#endif
