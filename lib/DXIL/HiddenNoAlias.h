#ifndef DXC_LIB_DXIL_HIDDENNOALIAS_H
#define DXC_LIB_DXIL_HIDDENNOALIAS_H

#include "llvm/ADT/StringRef.h"

namespace dxc {

/// Stands for `noalias` on a parameter of a function that may end the shader.
/// The writer turns it back.
constexpr llvm::StringLiteral HiddenNoAlias = "dxil.noalias";

} // namespace dxc

#endif
