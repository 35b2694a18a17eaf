// Taking a module back to an older shader model.
#ifndef DXC_LIB_DXILLINALG_EMULATE_LOWERMODEL_H
#define DXC_LIB_DXILLINALG_EMULATE_LOWERMODEL_H

#include "dxc/DXIL/ShaderModel.h"

#include "llvm/IR/Module.h"

namespace dxc::emulate {

/// Marks \p M as shader model, DXIL and validator 1.Minor, and derives its
/// metadata again. An error names each thing that 6.Minor lacks and that cannot
/// be rewritten. Returns false for a module that is no newer.
llvm::Expected<bool> lowerShaderModel(llvm::Module &M, unsigned Minor);

/// In bytes; before shader model 6.10, an entry point could not raise it.
inline uint64_t getClassicGroupSharedLimit(Stage Kind) {
  return (Kind == Stage::Mesh ? 28 : 32) * 1024;
}

} // namespace dxc::emulate

#endif
