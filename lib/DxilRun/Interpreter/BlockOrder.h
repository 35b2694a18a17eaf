// The order in which a wave visits blocks, which decides where lanes meet.
#ifndef DXC_LIB_DXILRUN_INTERPRETER_BLOCKORDER_H
#define DXC_LIB_DXILRUN_INTERPRETER_BLOCKORDER_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"

namespace dxc::run {

/// A block comes after all that lead to it, and a loop's blocks lie together.
/// Behind them is a stop at which the lanes that go round again wait for each
/// other. A wave that always runs the first place with waiting lanes thus joins
/// them as early as can be, and lanes that leave a loop wait for the rest.
class BlockOrder {
public:
  struct Place {
    /// For the end of a loop, its header.
    const llvm::BasicBlock *Block;
    bool IsEndOfLoop;
  };

  explicit BlockOrder(const llvm::Function &F);

  /// Only the reachable blocks.
  llvm::ArrayRef<Place> places() const { return Places; }
  unsigned getPlace(const llvm::BasicBlock *Block) const {
    return Starts.at(Block);
  }
  bool isHeader(const llvm::BasicBlock *Block) const {
    return Ends.contains(Block);
  }
  /// Where the lanes go that branch from \p From to \p To.
  unsigned getTarget(const llvm::BasicBlock *From,
                     const llvm::BasicBlock *To) const;

private:
  std::vector<Place> Places;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Starts, Ends;
};

} // namespace dxc::run

#endif
