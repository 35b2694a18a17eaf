// The stages before the rasteriser do not go through the optimiser, which is
// free to regroup the math behind a position.
#include "DxilAnalysis/Slice.h"
#include "DxilPasses/Optimize/Fold.h"
#include "DxilPasses/Optimize/Steps.h"
#include "DxilStages/Steps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::stages;

namespace {
/// Finds an earlier instruction that computes the same.
class Twins {
public:
  explicit Twins(Function &F) : Dominators(F) {}

  Instruction *findOrAdd(Instruction &I) {
    const auto *Call = dyn_cast<CallInst>(&I);
    if (I.mayReadOrWriteMemory() || isa<PHINode, AllocaInst>(I) ||
        (Call && Call->isConvergent()))
      return nullptr;
    Instruction *&Last = ByOperands[hash_combine(
        I.getOpcode(), hash_combine_range(I.operand_values()))];
    if (Last && Last->isIdenticalTo(&I) && Dominators.dominates(Last, &I))
      return Last;
    Last = &I;
    return nullptr;
  }

private:
  DominatorTree Dominators;
  std::map<size_t, Instruction *> ByOperands;
};
} // namespace

/// True if a branch folded, which may let more fold.
static bool sweep(Function &F, ArrayRef<Instruction *> PositionStores) {
  SimplifyQuery Query(F.getDataLayout());
  GuardedOperators Guards(F);
  SetVector<Instruction *> Frozen =
      findBackwardSlice(*F.getParent(), PositionStores);
  Twins Earlier(F);
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &Next : make_early_inc_range(*Block)) {
      if (Next.use_empty() || Frozen.contains(&Next))
        continue;
      Instruction &I = Guards.reveal(Next);
      const OpInfo *Op = getOpInfo(&I);
      Value *Equal = Op ? optimize::evaluateOp(*Op, cast<CallInst>(I))
                        : foldInstruction(I, Query);
      if (!Equal)
        Equal = Earlier.findOrAdd(I);
      if (Equal)
        I.replaceAllUsesWith(Equal);
    }
  bool Folded = false;
  for (BasicBlock &Block : F)
    if (!Frozen.contains(Block.getTerminator()))
      Folded |= ConstantFoldTerminator(&Block);
  EliminateUnreachableBlocks(F);
  return Folded;
}

void stages::simplifyAroundPosition(Shader &S) {
  constexpr unsigned MostRounds = 4;
  for (Function &F : *S.Unit.M)
    for (unsigned Round = 0; !F.empty() && Round != MostRounds; ++Round)
      if (!sweep(F, S.PositionStores))
        break;
  prune(*S.Unit.M);
}
