#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_OPTIMIZE_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_OPTIMIZE_H

#include "llvm/IR/PassManager.h"

namespace dxc {

/// What a one-piece compile does after inlining: turns variables into values,
/// propagates constants, folds ops, unrolls, and removes redundant and dead
/// code.
///
/// Requires: the analyses of a plain Analyses.
/// Ensures:  no wave op or derivative moves; precise code keeps its results;
///           [branch] and [loop] stay. -dxil-legalize must follow.
struct OptimizePass : llvm::PassInfoMixin<OptimizePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace dxc

#endif
