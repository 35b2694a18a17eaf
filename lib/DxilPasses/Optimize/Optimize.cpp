#include "DxilPasses/Optimize.h"
#include "DXIL/WellFormed.h"
#include "DxilPasses/DeadCode.h"
#include "DxilPasses/Diagnostics.h"
#include "DxilPasses/Optimize/Steps.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::optimize;

template <typename Pass>
static bool runStock(Pass P, Function &F, FunctionAnalysisManager &Analyses) {
  PreservedAnalyses Kept = P.run(F, Analyses);
  Analyses.invalidate(F, Kept);
  return !Kept.areAllPreserved();
}

static bool asksForBranch(const Instruction &Terminator) {
  constexpr uint64_t BranchHint = 1;
  const MDNode *Hints = Terminator.getMetadata("dx.controlflow.hints");
  return Hints && any_of(Hints->operands(), [](const MDOperand &Operand) {
           auto *Hint = mdconst::dyn_extract_or_null<ConstantInt>(Operand);
           return Hint && Hint->equalsInt(BranchHint);
         });
}

/// True if \p Side, a target of a branch, computes or chooses something.
static bool hasWork(const BasicBlock &Side) {
  const BasicBlock *Next = Side.getSingleSuccessor();
  return &Side.front() != Side.getTerminator() || !Next ||
         isa<PHINode>(Next->front());
}

/// SimplifyCFG, with each side of a [branch] given an effect so that it stays.
static bool simplifyBranches(Function &F, FunctionAnalysisManager &Analyses) {
  if (F.size() == 1)
    return false;
  Function *Fence = nullptr;
  for (BasicBlock &Block : F) {
    const Instruction *End = Block.getTerminator();
    if (End->getNumSuccessors() < 2 || isa<Constant>(End->getOperand(0)) ||
        !asksForBranch(*End))
      continue;
    for (BasicBlock *Side : successors(&Block))
      if (Side->getSinglePredecessor() && hasWork(*Side))
        Fence = IRBuilder<>(Side->getTerminator())
                    .CreateIntrinsic(Intrinsic::sideeffect, {})
                    ->getCalledFunction();
  }
  bool Changed =
      runStock(SimplifyCFGPass(SimplifyCFGOptions().needCanonicalLoops(false)),
               F, Analyses);
  while (Fence && !Fence->use_empty())
    cast<Instruction>(Fence->user_back())->eraseFromParent();
  return Changed;
}

template <typename... Kinds> static bool has(Function &F) {
  return any_of(instructions(F), IsaPred<Kinds...>);
}

static bool optimizeFunction(Function &F, FunctionAnalysisManager &Analyses,
                             LoopPolicy &Loops) {
  // Each round can take one level of a loop nest, or of indices into memory.
  constexpr unsigned MostRounds = 16;
  bool Changed = false, MayHaveMore = true;
  for (unsigned Round = 0; MayHaveMore && Round < MostRounds; ++Round) {
    bool Promoted = any_of(F.getEntryBlock(), IsaPred<AllocaInst>) &&
                    runStock(SROAPass(SROAOptions::PreserveCFG), F, Analyses);
    bool Folded = numberValues(F, Analyses.getResult<DominatorTreeAnalysis>(F));
    Folded |= has<StoreInst>(F) && runStock(EarlyCSEPass(), F, Analyses);
    Folded |= eraseDeadCode(F, Dead::ValuesAndWrites);
    // Only new constants or fewer values give the later steps more to do.
    bool IsFresh = Round == 0 || Promoted || Folded;
    bool Reshaped = IsFresh && simplifyBranches(F, Analyses);
    Reshaped |= F.size() > 1 && simplifyLoops(F, Analyses, Loops);
    MayHaveMore =
        Reshaped || (Folded && any_of(F.getEntryBlock(), IsaPred<AllocaInst>));
    Changed |= Promoted || Folded || Reshaped;
  }
  return Changed;
}

PreservedAnalyses OptimizePass::run(Module &M, ModuleAnalysisManager &Outer) {
  ShaderModel Model;
  if (report(M.getContext(), getModelOrDefault(M).moveInto(Model)))
    return PreservedAnalyses::all();
  FunctionAnalysisManager &Analyses =
      Outer.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  constexpr unsigned FirstModelWithDynamicOffsets = 7;
  LoopPolicy Loops{Model.Minor < FirstModelWithDynamicOffsets};
  auto OptimizeFunctions = [&] {
    bool Changed = false;
    for (Function &F : M)
      if (!F.empty())
        Changed |= optimizeFunction(F, Analyses, Loops);
    return Changed;
  };
  bool Changed = simplifyStatics(M, Model.isLibrary());
  Changed |= OptimizeFunctions();
  if (Changed && simplifyStatics(M, Model.isLibrary()))
    OptimizeFunctions();
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
