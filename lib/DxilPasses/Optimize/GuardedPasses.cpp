#include "DxilPasses/Optimize/GuardedPasses.h"
#include "DXIL/Guards.h"
#include "DxilPasses/Optimize/Gates.h"
#include "DxilPasses/Optimize/Promote.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace dxc;

template <typename Pass>
static bool runStock(Pass P, Function &F, FunctionAnalysisManager &Analyses) {
  PreservedAnalyses Kept = P.run(F, Analyses);
  Analyses.invalidate(F, Kept);
  return !Kept.areAllPreserved();
}

bool dxc::splitVariables(Function &F, FunctionAnalysisManager &Analyses,
                         function_ref<bool(const Instruction &)> MayBranch) {
  bool Changed = promoteVariables(F, Promoted::ScalarsAndArrays);
  if (none_of(F.front(), IsaPred<AllocaInst>))
    return Changed;
  // SROA turns A[C ? 1 : 2] into a choice of pointers, and keeps that even if
  // it cannot split A. A freeze hides each such index while it runs.
  SmallVector<WeakVH, 8> HiddenIndices;
  for (Instruction &I : instructions(F))
    if (isa<GetElementPtrInst>(I) && !(MayBranch && MayBranch(I)))
      for (Use &Index : drop_begin(I.operands()))
        if (!isa<Constant>(Index))
          Index = HiddenIndices.emplace_back(
              new FreezeInst(Index, "", I.getIterator()));
  Changed |= runStock(SROAPass(SROAOptions::PreserveCFG), F, Analyses);
  for (Value *V : HiddenIndices)
    if (auto *Freeze = cast_or_null<FreezeInst>(V)) {
      Freeze->replaceAllUsesWith(Freeze->getOperand(0));
      Freeze->eraseFromParent();
    }
  return Changed;
}

bool dxc::asksForBranch(const Instruction &Terminator) {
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

static bool isRealFork(const BasicBlock *Block) {
  return Block && succ_size(Block) > 1 &&
         !isa<Constant>(Block->getTerminator()->getOperand(0));
}

/// The ends of the sides of each [branch], which must not become selects.
static SmallVector<Instruction *, 8> findSideEnds(Function &F) {
  SmallVector<Instruction *, 8> Places;
  for (BasicBlock &Block : F)
    if (isRealFork(&Block) && asksForBranch(Block.back()))
      for (BasicBlock *Side : successors(&Block))
        if (Side->getSinglePredecessor() && hasWork(*Side))
          Places.push_back(Side->getTerminator());
  return Places;
}

/// SimplifyCFG leads edges past a short join to the next, and takes along all
/// that have gathered there, which is quadratic in a long row of such joins.
/// A fence at each of these breaks the rows up.
static SmallVector<Instruction *, 8> findRowEnds(Function &F) {
  constexpr unsigned MostJoinsInRow = 64, MostInShortBlock = 10;
  SmallVector<Instruction *, 8> Ends;
  if (F.getMaxBlockNumber() <= MostJoinsInRow)
    return Ends;
  std::vector<unsigned> Lengths(F.getMaxBlockNumber());
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    if (hasNItemsOrMore(Block->getFirstNonPHIIt(), Block->end(),
                        MostInShortBlock + 2))
      continue;
    unsigned Length = 0;
    for (const BasicBlock *From : predecessors(Block))
      Length = std::max(Length, Lengths[From->getNumber()]);
    Length += Block->hasNPredecessorsOrMore(2);
    if (Length == MostJoinsInRow)
      Ends.push_back(Block->getTerminator());
    else
      Lengths[Block->getNumber()] = Length;
  }
  return Ends;
}

bool dxc::simplifyBranches(Function &F, FunctionAnalysisManager &Analyses) {
  if (F.size() == 1)
    return false;
  bool HasGuards = addBranchGuards(F);
  // A call that may not return or be copied: nothing is moved or assumed
  // across it.
  Function *Fence = Function::Create(
      FunctionType::get(Type::getVoidTy(F.getContext()), /*isVarArg=*/false),
      GlobalValue::ExternalLinkage, "", F.getParent());
  Fence->setConvergent();
  auto AddFence = [&](Instruction *Before) {
    return CallInst::Create(Fence, "", Before->getIterator());
  };
  for_each(findSideEnds(F), AddFence);
  for_each(findRowEnds(F), AddFence);
  SmallVector<WeakVH, 0> GateFences;
  for (BasicBlock *Gate : addGates(F, Analyses))
    GateFences.emplace_back(AddFence(Gate->getTerminator()));
  bool Changed =
      runStock(SimplifyCFGPass(SimplifyCFGOptions().needCanonicalLoops(false)),
               F, Analyses);
  SmallVector<BasicBlock *, 0> Gates;
  for (Value *Left : GateFences)
    if (Left)
      Gates.push_back(cast<Instruction>(Left)->getParent());
  while (!Fence->use_empty())
    cast<Instruction>(Fence->user_back())->eraseFromParent();
  Fence->eraseFromParent();
  removeGates(Gates);
  if (!GateFences.empty())
    Analyses.invalidate(F, PreservedAnalyses::none());
  if (HasGuards)
    removeGuards(F);
  return Changed;
}
