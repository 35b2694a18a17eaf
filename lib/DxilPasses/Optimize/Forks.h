// Where a value that two branches need can be computed once.
#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_FORKS_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_FORKS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"

namespace dxc::optimize {

/// The branch that has \p I on one side, if \p Later is its other side or is
/// where the two meet. What both blocks compute is then computed either way.
llvm::BasicBlock *findCommonFork(llvm::Instruction &I,
                                 const llvm::BasicBlock &Later);

/// For the values that every lane computes anyway, and those so cheap that one
/// may do so in vain: a wave mostly runs both branches, and so computes them
/// twice.
class NearForks {
public:
  explicit NearForks(const llvm::DominatorTree &Dominators)
      : Dominators(Dominators) {}

  /// The last block before two equal instructions that read no memory, if it is
  /// near and they may go there.
  llvm::BasicBlock *findNear(llvm::Instruction &First,
                             llvm::Instruction &Second);

private:
  const llvm::DominatorTree &Dominators;
  // Made when they are first needed.
  std::optional<llvm::LoopInfo> Loops;
  std::optional<llvm::PostDominatorTree> PostDominators;
};

} // namespace dxc::optimize

#endif
