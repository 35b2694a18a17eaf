#include "DxilPasses/Lower/Passes.h"
#include "DxilPasses/Optimize/DeadCode.h"
#include "DxilPasses/Optimize/Fold.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;

/// True if a branch folded, which may let more fold.
static bool foldOnce(Function &F) {
  SimplifyQuery Query(F.getDataLayout());
  GuardedOperators Guards(F);
  bool Folded = false;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    for (Instruction &Next : make_early_inc_range(*Block))
      if (Instruction &I = Guards.reveal(Next); !I.use_empty())
        if (Value *Simpler = foldInstruction(I, Query))
          I.replaceAllUsesWith(Simpler);
    Folded |= ConstantFoldTerminator(Block);
  }
  return EliminateUnreachableBlocks(F) || Folded;
}

PreservedAnalyses SimplifyPass::run(Function &F, FunctionAnalysisManager &) {
  constexpr unsigned MostRounds = 4;
  eraseDeadCode(F);
  for (unsigned Round = 0; Round != MostRounds; ++Round)
    if (!foldOnce(F))
      break;
  for (BasicBlock &Block : make_early_inc_range(F))
    MergeBlockIntoPredecessor(&Block);
  eraseDeadCode(F);
  return PreservedAnalyses::none();
}
