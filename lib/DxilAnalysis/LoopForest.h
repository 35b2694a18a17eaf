// The natural loops of a function, and how they nest.
#ifndef DXC_LIB_DXILANALYSIS_LOOPFOREST_H
#define DXC_LIB_DXILANALYSIS_LOOPFOREST_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

#include <deque>

namespace dxc {

/// The same loops as in LLVM's LoopInfo. That lists a block in each loop around
/// it, so its time and memory are quadratic in the depth of a nest.
class LoopForest {
public:
  struct Node {
    const llvm::BasicBlock *Header;
    /// Null for an outermost loop.
    const Node *Parent = nullptr;
    /// Of this loop and those around it.
    Node *Outermost = this;
    /// The levels of loops in it, with its own.
    unsigned Height = 1;
  };

  explicit LoopForest(const llvm::DominatorTree &Tree);
  LoopForest(const LoopForest &) = delete;

  /// The innermost loop around \p Block; null if there is none.
  const Node *getLoopFor(const llvm::BasicBlock *Block) const {
    return Innermost[Block->getNumber()];
  }
  bool isHeader(const llvm::BasicBlock *Block) const {
    return getLoopFor(Block) && getLoopFor(Block)->Header == Block;
  }
  /// That of the deepest nest.
  unsigned getHeight() const { return Height; }

  /// A LoopInfo that lacks the loops higher than \p MostHeight.
  llvm::LoopInfo getInnerLoops(unsigned MostHeight) const;

private:
  void addLoop(const llvm::BasicBlock *Header, const llvm::DominatorTree &Tree);

  llvm::Function &F;
  /// Each comes before the one around it.
  std::deque<Node> Nodes;
  /// By the number of a block.
  std::vector<Node *> Innermost;
  unsigned Height = 0;
};

} // namespace dxc

#endif
