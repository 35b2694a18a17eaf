// Where the values that blocks define meet others, and which branches decide
// whether a block runs.
#ifndef DXC_LIB_DXILANALYSIS_FRONTIERS_H
#define DXC_LIB_DXILANALYSIS_FRONTIERS_H

#include "llvm/IR/Dominators.h"

namespace dxc {

/// The dominance or post-dominance frontiers of a function. LLVM's
/// IDFCalculator and SSAUpdater search the graph again for each variable, which
/// is quadratic if there are many.
template <bool IsPostDominance> class FrontiersOf {
public:
  using TreeType = llvm::DominatorTreeBase<llvm::BasicBlock, IsPostDominance>;

  FrontiersOf(const llvm::Function &F, const TreeType &Tree);

  /// It may lack what is in the frontiers of its members: in full, those of
  /// nested loops would be quadratic.
  llvm::ArrayRef<llvm::BasicBlock *> get(const llvm::BasicBlock *Block) const {
    return Lists[Block->getNumber()];
  }

  /// The blocks in which a variable that \p Writers set may need a phi. With a
  /// \p Scope, only those that it strictly dominates.
  llvm::SmallVector<llvm::BasicBlock *, 4>
  findJoins(llvm::SmallVector<llvm::BasicBlock *, 4> Writers,
            const llvm::BasicBlock *Scope) const;

private:
  const TreeType &Tree;
  /// By the number of a block.
  std::vector<llvm::SmallVector<llvm::BasicBlock *, 2>> Lists;
};

using Frontiers = FrontiersOf<false>;
using PostFrontiers = FrontiersOf<true>;

} // namespace dxc

#endif
