#ifndef DXC_DXILPASSES_TRIMTARGETTYPES_H
#define DXC_DXILPASSES_TRIMTARGETTYPES_H

#include "llvm/IR/PassManager.h"

namespace dxc {

/// Drops the !dx.targetTypes records that nothing uses, and the dead op
/// declarations of matrix types. Linking and dead-code removal leave both
/// behind, so run this after them.
///
/// Requires: every matrix type in a call of a LinAlg op has a record; otherwise
///           reports an error and leaves the module as it was.
/// Ensures:  survivors keep their order, once each; an empty list is erased.
struct TrimTargetTypesPass : llvm::PassInfoMixin<TrimTargetTypesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace dxc

#endif
