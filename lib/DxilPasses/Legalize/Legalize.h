#ifndef DXC_LIB_DXILPASSES_LEGALIZE_LEGALIZE_H
#define DXC_LIB_DXILPASSES_LEGALIZE_LEGALIZE_H

#include "llvm/IR/PassManager.h"

namespace dxc {

/// Replaces what LLVM's passes make and DXIL lacks, and removes what they leave
/// unused and the validator refuses.
///
/// Ensures: a module that DXC validated is left as it was. What has no DXIL
/// form stays, for the writer to name.
struct LegalizePass : llvm::PassInfoMixin<LegalizePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace dxc

#endif
