// DXC records NonUniformResourceIndex only where the index is used, and only if
// both are in one function. So an index that came through a call may have lost
// its mark, and gets one unless it is sure to be uniform.
#ifndef DXC_LIB_DXILLINKER_PASSEDINDICES_H
#define DXC_LIB_DXILLINKER_PASSEDINDICES_H

#include "DxilLinker/Library.h"

#include "llvm/IR/PassManager.h"

namespace dxc {

/// Marks the indices into resources that may come from another function.
void markPassedIndices(llvm::Function &F, const Library &L);

/// Turns those marks into non-uniform ones, or drops them where all lanes are
/// sure to agree. Run it once calls are inlined and variables are values.
struct ResolvePassedIndicesPass
    : llvm::PassInfoMixin<ResolvePassedIndicesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace dxc

#endif
