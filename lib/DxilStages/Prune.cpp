// Keeps what the effects of a shader depend on. So code goes even if it feeds
// itself, as a loop does whose exit tests the array that it fills.
#include "DxilAnalysis/Slice.h"
#include "DxilPasses/Optimize/DeadCode.h"
#include "DxilStages/Steps.h"

#include "dxc/DXIL/Types.h"

#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace dxc;

/// False if the address goes anywhere but into loads and stores, or by more
/// steps than the slice follows.
static bool collectWrites(Value &Pointer, std::vector<Instruction *> &Writes,
                          unsigned Depth = 0) {
  constexpr unsigned MostSteps = 4;
  return all_of(Pointer.users(), [&](User *U) {
    if (isa<GEPOperator, BitCastOperator>(U))
      return Depth != MostSteps && collectWrites(*U, Writes, Depth + 1);
    auto *I = dyn_cast<Instruction>(U);
    auto *Store = dyn_cast<StoreInst>(U);
    if (Store ? Store->getValueOperand() == &Pointer
              : !I || !I->isLifetimeStartOrEnd())
      return isa<LoadInst>(U);
    Writes.push_back(I);
    return true;
  });
}

/// The writes that matter only if a load of their variable does.
static SetVector<Instruction *> findPrivateWrites(Module &M) {
  SetVector<Instruction *> All;
  auto Add = [&](Value &Variable) {
    if (std::vector<Instruction *> Own; collectWrites(Variable, Own))
      All.insert_range(Own);
  };
  for (GlobalVariable &Variable : M.globals())
    if (Variable.hasLocalLinkage() ||
        Variable.getAddressSpace() == GroupSharedAddressSpace)
      Add(Variable);
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (isa<AllocaInst>(I))
        Add(I);
  return All;
}

static bool hasEffect(const Instruction &I) {
  // A wave op is declared to write only so that nothing moves or merges it.
  if (const OpInfo *Op = getOpInfo(&I))
    return Op->Effects >= OpEffects::Writes && !Op->has(OpTrait::Wave);
  return I.mayHaveSideEffects();
}

/// For each block, the first that all its paths lead to, if any.
static DenseMap<BasicBlock *, BasicBlock *> findJoins(Module &M) {
  DenseMap<BasicBlock *, BasicBlock *> Joins;
  for (Function &F : M) {
    if (F.empty())
      continue;
    PostDominatorTree Tree(F);
    for (BasicBlock &Block : F)
      Joins[&Block] = Tree.getNode(&Block)->getIDom()->getBlock();
  }
  return Joins;
}

/// No phi that this touches is needed, or the branch would be.
static void skipBranch(BasicBlock &Block, BasicBlock &Join) {
  for (BasicBlock *Side : successors(&Block))
    Side->removePredecessor(&Block, /*KeepOneInputPHIs=*/true);
  for (PHINode &Phi : Join.phis())
    Phi.addIncoming(PoisonValue::get(Phi.getType()), &Block);
  ReplaceInstWithInst(Block.getTerminator(), BranchInst::Create(&Join));
}

void stages::prune(Module &M) {
  SetVector<Instruction *> PrivateWrites = findPrivateWrites(M);
  DenseMap<BasicBlock *, BasicBlock *> Joins = findJoins(M);
  std::vector<Instruction *> Effects;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (I.isTerminator() ? !Joins[I.getParent()]
                           : hasEffect(I) && !PrivateWrites.contains(&I))
        Effects.push_back(&I);
  SetVector<Instruction *> Needed = findBackwardSlice(M, Effects);

  for (Instruction *Write : PrivateWrites)
    if (!Needed.contains(Write))
      Write->eraseFromParent();
  for (Function &F : M) {
    if (F.empty())
      continue;
    for (BasicBlock &Block : F)
      if (succ_size(&Block) > 1 && !Needed.contains(Block.getTerminator()))
        skipBranch(Block, *Joins[&Block]);
    EliminateUnreachableBlocks(F, /*DTU=*/nullptr, /*KeepOneInputPHIs=*/true);
    eraseDeadCode(F, Dead::ValuesAndWrites);
    for (BasicBlock &Block : make_early_inc_range(F))
      MergeBlockIntoPredecessor(&Block);
  }
}
