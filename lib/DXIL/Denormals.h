// What a function does with 32-bit denormals, as dxc -denorm chose.
#ifndef DXC_LIB_DXIL_DENORMALS_H
#define DXC_LIB_DXIL_DENORMALS_H

#include "llvm/IR/Function.h"

namespace dxc {

constexpr llvm::StringLiteral DenormalAttribute = "fp32-denorm-mode";
constexpr llvm::StringLiteral FlushDenormals = "ftz";
constexpr llvm::StringLiteral PreserveDenormals = "preserve";

/// FlushDenormals, PreserveDenormals, or empty if the device may do either.
inline llvm::StringRef getDenormalMode(const llvm::Function &F) {
  llvm::StringRef Mode = F.getFnAttribute(DenormalAttribute).getValueAsString();
  return Mode == "any" ? "" : Mode;
}

} // namespace dxc

#endif
