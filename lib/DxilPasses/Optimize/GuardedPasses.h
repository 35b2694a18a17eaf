// LLVM's passes, with what they would get wrong in a shader hidden from them.
// Each says whether it changed anything.
#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_GUARDEDPASSES_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_GUARDEDPASSES_H

#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"

namespace dxc {

/// SROA, which leaves the control flow as it is. It sees the varying indices
/// that \p MayBranch picks, and may choose between pointers for those.
bool splitVariables(
    llvm::Function &F, llvm::FunctionAnalysisManager &Analyses,
    llvm::function_ref<bool(const llvm::Instruction &)> MayBranch = nullptr);

/// SimplifyCFG, which keeps each [branch], each path that divides by zero, and
/// the inputs of each derivative where the whole quad computes them.
bool simplifyBranches(llvm::Function &F,
                      llvm::FunctionAnalysisManager &Analyses);

/// Whether \p Terminator is that of a [branch].
bool asksForBranch(const llvm::Instruction &Terminator);

} // namespace dxc

#endif
