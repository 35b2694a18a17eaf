#include "DXIL/ImportedForm.h"
#include "DxilPasses/Lower/Passes.h"
#include "DxilPasses/Lower/Steps.h"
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
  for (unsigned Round = 1; foldOnce(F) && Round != MostRounds;)
    ++Round;
  for (BasicBlock &Block : make_early_inc_range(F))
    MergeBlockIntoPredecessor(&Block);
  eraseDeadCode(F);
  return PreservedAnalyses::none();
}

void lower::eraseUnusedFunctions(Module &M) {
  for (bool Erased = true; std::exchange(Erased, false);)
    for (Function &F : make_early_inc_range(M))
      if (F.use_empty() && (F.isDeclaration() || F.hasLocalLinkage())) {
        Erased |= !F.isDeclaration();
        F.eraseFromParent();
      }
}

void lower::writeResources(Module &M, const ShaderInfo &Info) {
  Info.write(M);
  pinResources(M);
  for (GlobalVariable &Variable : make_early_inc_range(M.globals())) {
    Variable.removeDeadConstantUsers();
    if (Variable.use_empty() && !Variable.hasAppendingLinkage())
      Variable.eraseFromParent();
  }
}
