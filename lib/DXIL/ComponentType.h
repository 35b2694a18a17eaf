// The names and sizes of the component types.
#ifndef DXC_LIB_DXIL_COMPONENTTYPE_H
#define DXC_LIB_DXIL_COMPONENTTYPE_H

#include "dxc/DXIL/ComponentType.h"

#include "llvm/ADT/StringRef.h"

namespace dxc {

struct ComponentInfo {
  /// As in op comments: "SNormF32".
  llvm::StringLiteral Name;
  /// As in the table of bindings: "snorm_f32".
  llvm::StringLiteral FormatName;
  llvm::StringLiteral HlslName;
  /// Empty unless the name differs without -enable-16bit-types.
  llvm::StringLiteral MinPrecisionName;
  unsigned Bits;
};

/// A number past the last type gives the row of Invalid.
const ComponentInfo &getComponentInfo(ComponentType Type);

} // namespace dxc

#endif
