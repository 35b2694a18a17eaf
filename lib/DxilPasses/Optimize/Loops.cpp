#include "DxilAnalysis/LoopForest.h"
#include "DxilPasses/Optimize/Gates.h"
#include "DxilPasses/Optimize/Steps.h"
#include "DxilPasses/Optimize/Unroll.h"
#include "dxc/DXIL/OpCall.h"

#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace dxc;

/// The size after unrolling, in instructions, up to which DXC unrolls by
/// itself.
static constexpr uint64_t ShortLoopSize = 150;

static bool anyInstruction(const Loop &L,
                           function_ref<bool(const Instruction &)> Test) {
  return any_of(L.blocks(),
                [&](const BasicBlock *Block) { return any_of(*Block, Test); });
}

/// Whether \p Phi gets the same value however \p L is left.
static bool hasOneValueFrom(const Loop &L, const PHINode &Phi) {
  SmallPtrSet<const Value *, 2> Values;
  for (const Use &Incoming : Phi.incoming_values())
    if (L.contains(Phi.getIncomingBlock(Incoming)))
      Values.insert(Incoming);
  return Values.size() == 1;
}

static bool mattersOutside(const Loop &L, const Instruction &I) {
  // A loop that reads memory may be waiting for another thread.
  if (I.mayHaveSideEffects() || I.mayReadFromMemory())
    return true;
  return any_of(I.users(), [&](const User *U) {
    return !L.contains(cast<Instruction>(U));
  });
}

static bool isDead(const Loop &L) {
  const BasicBlock *Exit = L.getUniqueExitBlock();
  if (!Exit)
    return false;
  for (const PHINode &Phi : Exit->phis())
    if (!hasOneValueFrom(L, Phi))
      return false;
  return !anyInstruction(
      L, [&](const Instruction &I) { return mattersOutside(L, I); });
}

static bool hasVaryingOffset(const Instruction &I) {
  std::optional<OpCall> Call = OpCall::match(&I);
  return Call && Call->hasVariableOffset();
}

/// The largest size to which \p L may grow.
static uint64_t getSizeLimit(const Loop &L,
                             const optimize::LoopPolicy &Policy) {
  if (getBooleanLoopAttribute(&L, "llvm.loop.unroll.full") ||
      findOptionMDForLoop(&L, "llvm.loop.unroll.count") ||
      (Policy.NeedsLiteralOffsets && anyInstruction(L, hasVaryingOffset)))
    return Policy.Budget;
  if (getBooleanLoopAttribute(&L, "llvm.loop.unroll.disable") ||
      !L.isSafeToClone())
    return 0;
  return std::min(ShortLoopSize, Policy.Budget);
}

/// DXC makes and annotates a handle again at each use.
static constexpr uint64_t HandleSize = 8;

static uint64_t countHandles(const Instruction &I) {
  std::optional<OpCall> Call = OpCall::match(&I);
  return Call ? Call->hasResource() + Call->hasSampler() : 0;
}

/// Instructions that cost nothing or vanish with unrolling are not counted.
static uint64_t measure(const Loop &L) {
  uint64_t Size = 0;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      // DXC charges a call for each of its arguments.
      if (isa<CallInst>(I))
        Size += I.getNumOperands() + countHandles(I) * HandleSize;
      else if (!isa<PHINode, GetElementPtrInst, BitCastInst>(I))
        ++Size;
    }
  constexpr uint64_t CompareAndBranch = 2;
  return std::max(Size, CompareAndBranch + 1) - CompareAndBranch;
}

/// Sends the first trip of a dead loop straight to its exit.
static void skip(const Loop &L) {
  BasicBlock *Header = L.getHeader(), *Exit = L.getUniqueExitBlock();
  assert(Exit && "a dead loop has one exit");
  BasicBlock *Inside = *find_if(
      predecessors(Exit), [&](BasicBlock *From) { return L.contains(From); });
  for (PHINode &Phi : Exit->phis())
    Phi.addIncoming(Phi.getIncomingValueForBlock(Inside), Header);
  for (BasicBlock *Next : successors(Header))
    Next->removePredecessor(Header, /*KeepOneInputPHIs=*/true);
  ReplaceInstWithInst(Header->getTerminator(), BranchInst::Create(Exit));
}

static bool removeLoop(Loop &L, const DominatorTree &Tree,
                       optimize::LoopPolicy &Policy) {
  if (L.isInnermost() && isDead(L)) {
    skip(L);
    return true;
  }
  uint64_t Limit = getSizeLimit(L, Policy);
  if (!Limit)
    return false;
  uint64_t Size = measure(L);
  std::optional<optimize::CountedExit> Exit = optimize::findCountedExit(
      L, Tree, std::max<uint64_t>(Limit / Size, 1), Policy.Budget);
  if (!Exit)
    return false;
  Policy.Budget -= std::min(Policy.Budget, Size * (Exit->Trip - 1));
  optimize::unroll(L, *Exit);
  return true;
}

bool optimize::simplifyLoops(Function &F, FunctionAnalysisManager &Analyses,
                             LoopPolicy &Policy) {
  // Each loop is searched with all that is in it, so this keeps the time
  // linear.
  constexpr unsigned MostLevels = 32;
  const DominatorTree &Tree = Analyses.getResult<DominatorTreeAnalysis>(F);
  LoopInfo Loops = LoopForest(Tree).getInnerLoops(MostLevels);
  // A loop around a changed one waits for the next round, which knows its size.
  SmallPtrSet<Loop *, 4> Changed;
  SmallVector<Loop *, 4> OuterFirst = Loops.getLoopsInPreorder();
  for (Loop *L : reverse(OuterFirst))
    if (Changed.contains(L) || removeLoop(*L, Tree, Policy))
      Changed.insert(L->getParentLoop());
  if (Changed.empty())
    return false;
  Analyses.invalidate(F, PreservedAnalyses::none());
  EliminateUnreachableBlocks(F);
  // simplifyBranches takes the rest.
  for (BasicBlock &Block : make_early_inc_range(F))
    if (none_of(successors(&Block), isCrowded))
      MergeBlockIntoPredecessor(&Block);
  return true;
}
