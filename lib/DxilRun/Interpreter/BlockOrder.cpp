#include "DxilRun/Interpreter/BlockOrder.h"

#include "DxilAnalysis/LoopForest.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

BlockOrder::BlockOrder(const Function &F) {
  using Loop = LoopForest::Node;
  LoopForest Loops(DominatorTree(const_cast<Function &>(F)));

  // For each loop, and for the function: its own blocks and the headers of the
  // loops directly inside it, last first.
  DenseMap<const Loop *, SmallVector<const BasicBlock *, 8>> Members;
  for (const BasicBlock *Block : post_order(&F)) {
    const Loop *Around = Loops.getLoopFor(Block);
    Members[Loops.isHeader(Block) ? Around->Parent : Around].push_back(Block);
  }

  // A walk of the loop tree, depth first. Open is the loop being laid out, or
  // null for the function: a header enters its loop, and an empty list leaves.
  for (const Loop *Open = nullptr; Open || !Members[Open].empty();) {
    if (Members[Open].empty()) {
      Ends[Open->Header] = Places.size();
      Places.push_back({Open->Header, true});
      Open = Open->Parent;
      continue;
    }
    const BasicBlock *Block = Members[Open].pop_back_val();
    Starts[Block] = Places.size();
    Places.push_back({Block, false});
    Open = Loops.getLoopFor(Block);
  }
}

unsigned BlockOrder::getTarget(const BasicBlock *From,
                               const BasicBlock *To) const {
  auto End = Ends.find(To);
  bool GoesRound = End != Ends.end() && getPlace(To) <= getPlace(From) &&
                   getPlace(From) < End->second;
  return GoesRound ? End->second : getPlace(To);
}
