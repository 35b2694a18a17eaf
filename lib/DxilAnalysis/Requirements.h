// The features that code uses, and the stages and model that it needs.
#ifndef DXC_LIB_DXILANALYSIS_REQUIREMENTS_H
#define DXC_LIB_DXILANALYSIS_REQUIREMENTS_H

#include "DXIL/OpRequirements.h"
#include "DXIL/ShaderFlags.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace dxc {

struct ModuleRequirements {
  /// For each function with a body; from validator 1.8, with its callees'.
  llvm::DenseMap<const llvm::Function *, Requirements> Functions;
  /// What ShaderInfo::Main should have.
  uint64_t Flags = 0;
  llvm::SmallPtrSet<const Resource *, 2> Atomic64Resources;
};

/// The validator works all this out too and demands the same bits, so this
/// follows each version's rules, odd ones included.
llvm::Expected<ModuleRequirements> computeRequirements(const llvm::Module &M,
                                                       const ShaderInfo &Info);

} // namespace dxc

#endif
