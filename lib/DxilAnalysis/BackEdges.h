// The edges that close the cycles of a function.
#ifndef DXC_LIB_DXILANALYSIS_BACKEDGES_H
#define DXC_LIB_DXILANALYSIS_BACKEDGES_H

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Dominators.h"

namespace dxc {

class BackEdges {
public:
  explicit BackEdges(const llvm::Function &F) {
    llvm::FindFunctionBackedges(F, Edges);
  }

  bool empty() const { return Edges.empty(); }

  /// The source of one that does not go to a dominator. It is null if the
  /// function is reducible.
  const llvm::BasicBlock *
  findIrreducible(const llvm::DominatorTree &Dominators) const {
    for (auto [From, To] : Edges)
      if (!Dominators.dominates(To, From))
        return From;
    return nullptr;
  }

private:
  llvm::SmallVector<
      std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>, 8>
      Edges;
};

} // namespace dxc

#endif
