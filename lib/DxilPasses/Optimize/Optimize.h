#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_OPTIMIZE_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_OPTIMIZE_H

#include "llvm/IR/PassManager.h"

namespace dxc {

/// What a one-piece compile does after inlining: turns variables into values,
/// propagates constants, folds ops, unrolls, and removes redundant and dead
/// code. Then it regroups fast math and merges accesses, which DXC does not.
///
/// Requires: the analyses of a plain Analyses.
/// Ensures:  no wave op or derivative moves; precise code keeps its results;
///           [branch] and [loop] stay. -dxil-legalize must follow.
struct OptimizePass : llvm::PassInfoMixin<OptimizePass> {
  /// Quick leaves out regrouping and the other steps that constants seldom give
  /// more to do, for a copy of code that has had them.
  enum EffortType : uint8_t { Full, Quick };

  explicit OptimizePass(EffortType Effort = Full) : Effort(Effort) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);

private:
  EffortType Effort;
};

} // namespace dxc

#endif
