// Symbols as a person would write them.
#ifndef DXC_LIB_DXIL_NAMES_H
#define DXC_LIB_DXIL_NAMES_H

#include "llvm/IR/GlobalValue.h"

namespace dxc {

/// A function's name as in HLSL, with the parameters if the symbol has them.
std::string demangle(llvm::StringRef Symbol);

/// The name of \p Global for a message.
inline llvm::StringRef getShownName(const llvm::GlobalValue &Global) {
  return llvm::GlobalValue::dropLLVMManglingEscape(Global.getName());
}

} // namespace dxc

#endif
