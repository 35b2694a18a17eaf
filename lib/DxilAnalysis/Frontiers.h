// Where the values that blocks define meet others.
#ifndef DXC_LIB_DXILANALYSIS_FRONTIERS_H
#define DXC_LIB_DXILANALYSIS_FRONTIERS_H

#include "llvm/IR/Dominators.h"

namespace dxc {

/// The dominance frontiers of a function. LLVM's IDFCalculator and SSAUpdater
/// search the graph again for each variable, which is quadratic if there are
/// many.
class Frontiers {
public:
  explicit Frontiers(const llvm::DominatorTree &Tree);

  /// The blocks in which a variable that \p Writers set may need a phi. The
  /// search does not enter a block that \p IsWanted turns down.
  llvm::SmallVector<llvm::BasicBlock *, 4> findJoins(
      llvm::SmallVector<llvm::BasicBlock *, 4> Writers,
      llvm::function_ref<bool(llvm::BasicBlock *)> IsWanted = nullptr) const;

private:
  /// By the number of a block.
  std::vector<llvm::SmallVector<llvm::BasicBlock *, 2>> Lists;
};

} // namespace dxc

#endif
