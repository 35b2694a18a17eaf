// LLVM's verifier, with its findings as an error.
#ifndef DXC_LIB_DXIL_VERIFYIR_H
#define DXC_LIB_DXIL_VERIFYIR_H

#include "llvm/IR/Module.h"

namespace dxc {

llvm::Error verifyIR(const llvm::Module &M);
llvm::Error verifyIR(const llvm::Function &F);

} // namespace dxc

#endif
