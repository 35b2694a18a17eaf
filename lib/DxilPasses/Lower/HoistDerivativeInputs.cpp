// Blocks with one predecessor each, in one loop, form trees. An input moves up
// its tree: to the first branch that may part a quad, or as near to that as its
// operands allow. It stays if that would pass no such branch. Blocks are
// visited from the top, so an input's operands have moved before it does.
#include "DXIL/DerivativeInputs.h"
#include "DxilAnalysis/LoopForest.h"
#include "DxilAnalysis/Uniformity.h"
#include "DxilPasses/Lower/Passes.h"
#include "dxc/DXIL/Ops.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;

/// Whether \p I gives the same anywhere, and may run in lanes that skip it.
static bool isMovable(const Instruction &I) {
  if (const OpInfo *Op = getOpInfo(&I)) {
    // A branch may be what keeps an index in range.
    bool IsMath = Op->has(OpProperty::Arithmetic);
    return Op->Effects == OpEffects::Pure && !Op->has(OpTrait::Convergent) &&
           (IsMath || all_of(cast<CallInst>(I).args(), [](const Value *V) {
              return isa<Constant>(V) || !V->getType()->isIntegerTy();
            }));
  }
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    // A library names a resource by loading it.
    const auto *Resource = dyn_cast<GlobalVariable>(Load->getPointerOperand());
    return Resource && Resource->isDeclaration() &&
           Resource->getAddressSpace() == 0;
  }
  return isa<BinaryOperator, CastInst, CmpInst, SelectInst, ExtractValueInst,
             ExtractElementInst, InsertElementInst, ShuffleVectorInst>(I);
}

namespace {
/// Where a block is in a tree of blocks that have one predecessor each.
struct Place {
  const BasicBlock *Root;
  unsigned Depth;
  /// The first block on the way from the root that may part a quad, and the
  /// depth of the last one, which is -1 if there is none.
  BasicBlock *FirstFork;
  int LastForkDepth;
};
} // namespace

static Place findPlace(BasicBlock &Block, const LoopForest &Loops,
                       FunctionAnalysisManager &Analyses,
                       const DenseMap<const BasicBlock *, Place> &Places) {
  BasicBlock *From = Block.getUniquePredecessor();
  if (!From || Loops.getLoopFor(From) != Loops.getLoopFor(&Block))
    return {&Block, 0, nullptr, -1};
  Place Here = Places.at(From);
  if (!From->getUniqueSuccessor() &&
      mayVary(From->back().getOperandUse(0), Analyses)) {
    if (!Here.FirstFork)
      Here.FirstFork = From;
    Here.LastForkDepth = int(Here.Depth);
  }
  ++Here.Depth;
  return Here;
}

static void hoist(Instruction &I,
                  const DenseMap<const BasicBlock *, Place> &Places) {
  const Place &Here = Places.at(I.getParent());
  BasicBlock *Target = Here.FirstFork;
  assert(Target && "there is no branch to pass");
  for (Value *Operand : I.operand_values()) {
    auto *Source = dyn_cast<Instruction>(Operand);
    if (!Source)
      continue;
    const Place &There = Places.at(Source->getParent());
    if (There.Root == Here.Root && There.Depth > Places.at(Target).Depth)
      Target = Source->getParent();
  }
  if (int(Places.at(Target).Depth) > Here.LastForkDepth)
    return;
  I.moveBefore(Target->getTerminator()->getIterator());
  I.updateLocationAfterHoist();
}

PreservedAnalyses
HoistDerivativeInputsPass::run(Function &F, FunctionAnalysisManager &Analyses) {
  if (F.size() < 2)
    return PreservedAnalyses::all();
  SmallSetVector<Instruction *, 32> Inputs;
  for (Use *U : findDerivativeInputs(F, /*ThroughCalls=*/false))
    if (auto *I = dyn_cast<Instruction>(U->get());
        I && !I->getParent()->isEntryBlock() && isMovable(*I))
      Inputs.insert(I);
  if (Inputs.empty())
    return PreservedAnalyses::all();
  // The handles of cbuffers go with their loads.
  for (size_t Next = 0; Next != Inputs.size(); ++Next)
    for (Value *Operand : Inputs[Next]->operand_values())
      if (auto *I = dyn_cast<Instruction>(Operand); I && isMovable(*I))
        Inputs.insert(I);

  LoopForest Loops(Analyses.getResult<DominatorTreeAnalysis>(F));
  DenseMap<const BasicBlock *, Place> Places;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    Place Here = findPlace(*Block, Loops, Analyses, Places);
    Places[Block] = Here;
    if (Here.FirstFork)
      for (Instruction &I : make_early_inc_range(*Block))
        if (Inputs.contains(&I))
          hoist(I, Places);
  }
  return PreservedAnalyses::none();
}
