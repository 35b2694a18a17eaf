#include "DxilLinker/Lower/Steps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;

// Marks what is live, as lanes and handles leave dead cycles of phis.
void lower::eraseDeadCode(Function &F) {
  SmallPtrSet<Instruction *, 32> Live;
  SmallVector<Instruction *, 64> Pending;
  for (Instruction &I : instructions(F))
    if (I.isTerminator() || I.mayHaveSideEffects()) {
      Live.insert(&I);
      Pending.push_back(&I);
    }
  while (!Pending.empty())
    for (Value *Operand : Pending.pop_back_val()->operand_values())
      if (auto *I = dyn_cast<Instruction>(Operand); I && Live.insert(I).second)
        Pending.push_back(I);

  for (Instruction &I : instructions(F))
    if (!Live.contains(&I)) {
      I.dropAllReferences();
      Pending.push_back(&I);
    }
  for (Instruction *I : Pending)
    I->eraseFromParent();
}

/// True if a branch folded, which may let more fold.
static bool foldOnce(Function &F) {
  SimplifyQuery Query(F.getDataLayout());
  bool Folded = false;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    for (Instruction &I : *Block)
      if (!I.use_empty() && !isa<CallInst>(I))
        if (Value *Simpler = simplifyInstruction(&I, Query))
          I.replaceAllUsesWith(Simpler);
    Folded |= ConstantFoldTerminator(Block);
  }
  return EliminateUnreachableBlocks(F) || Folded;
}

void lower::simplify(Function &F) {
  constexpr unsigned MostRounds = 4;
  eraseDeadCode(F);
  for (unsigned Round = 1; foldOnce(F) && Round != MostRounds;)
    ++Round;
  for (BasicBlock &Block : make_early_inc_range(F))
    MergeBlockIntoPredecessor(&Block);
  eraseDeadCode(F);
}

void lower::eraseUnusedFunctions(Module &M) {
  for (bool Erased = true; std::exchange(Erased, false);)
    for (Function &F : make_early_inc_range(M))
      if (F.use_empty() && (F.isDeclaration() || F.hasLocalLinkage())) {
        Erased |= !F.isDeclaration();
        F.eraseFromParent();
      }
}
