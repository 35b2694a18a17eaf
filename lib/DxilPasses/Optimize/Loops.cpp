#include "DxilPasses/Optimize/Steps.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace dxc;

/// The size after unrolling, in instructions, up to which DXC unrolls by
/// itself.
static constexpr uint64_t ShortLoopSize = 150;
/// The same for a loop that must be unrolled.
static constexpr uint64_t LargestUnrolledSize = 1 << 20;

static bool anyInstruction(const Loop &L,
                           function_ref<bool(const Instruction &)> Test) {
  return any_of(L.blocks(),
                [&](const BasicBlock *Block) { return any_of(*Block, Test); });
}

static bool isDead(const Loop &L) {
  const BasicBlock *Exit = L.getUniqueExitBlock();
  return Exit &&
         all_of(Exit->phis(),
                [&](const PHINode &Phi) {
                  SmallPtrSet<const Value *, 2> Values;
                  for (const Use &Incoming : Phi.incoming_values())
                    if (L.contains(Phi.getIncomingBlock(Incoming)))
                      Values.insert(Incoming);
                  return Values.size() == 1;
                }) &&
         !anyInstruction(L, [&](const Instruction &I) {
           // A loop that reads memory may be waiting for another thread.
           return I.mayHaveSideEffects() || I.mayReadFromMemory() ||
                  any_of(I.users(), [&](const User *U) {
                    return !L.contains(cast<Instruction>(U));
                  });
         });
}

static bool hasVaryingOffset(const Instruction &I) {
  const OpInfo *Op = getOpInfo(&I);
  // Gathers may always have offsets that vary.
  if (!Op || !Op->Operands.contains("offset2"))
    return false;
  return any_of(enumerate(Op->getOperands()), [&](const auto &Operand) {
    return Operand.value().Name.starts_with("offset") &&
           !isa<Constant>(I.getOperand(Operand.index() + 1));
  });
}

/// The largest size to which \p L may grow.
static uint64_t getSizeLimit(const Loop &L, bool NeedsLiteralOffsets) {
  if (getBooleanLoopAttribute(&L, "llvm.loop.unroll.full") ||
      findOptionMDForLoop(&L, "llvm.loop.unroll.count") ||
      (NeedsLiteralOffsets && anyInstruction(L, hasVaryingOffset)))
    return LargestUnrolledSize;
  if (getBooleanLoopAttribute(&L, "llvm.loop.unroll.disable") ||
      !L.isSafeToClone())
    return 0;
  return ShortLoopSize;
}

/// A cheap test that spares most loops the analysis of their trip count.
static bool mayHaveConstantCount(const Loop &L) {
  SmallVector<BasicBlock *, 4> Exiting;
  L.getExitingBlocks(Exiting);
  return any_of(Exiting, [&](BasicBlock *Block) {
    auto *Test = dyn_cast<Instruction>(Block->getTerminator()->getOperand(0));
    return Test &&
           (!isa<CmpInst>(Test) || any_of(Test->operands(), IsaPred<Constant>));
  });
}

/// Instructions that cost nothing or vanish with unrolling are not counted.
static uint64_t measure(const Loop &L) {
  uint64_t Size = 0;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      // DXC charges a call for each of its arguments.
      Size += isa<CallInst>(I)
                  ? I.getNumOperands()
                  : !isa<PHINode, GetElementPtrInst, BitCastInst>(I);
  constexpr uint64_t CompareAndBranch = 2;
  return std::max(Size, CompareAndBranch + 1) - CompareAndBranch;
}

/// The fewest trips after which an exit is certain to be taken; zero if none
/// is.
static unsigned getTripCount(const Loop &L, ScalarEvolution &Evolution) {
  SmallVector<BasicBlock *, 4> Exiting;
  L.getExitingBlocks(Exiting);
  unsigned Fewest = 0;
  for (const BasicBlock *Block : Exiting)
    if (unsigned Count = Evolution.getSmallConstantTripCount(&L, Block))
      Fewest = Fewest ? std::min(Fewest, Count) : Count;
  return Fewest;
}

/// Calls \p Action with the barriers in \p L made copyable. Unrolling whole
/// keeps every thread at the same barrier.
static void withCopyableBarriers(const Loop &L, function_ref<void()> Action) {
  SmallPtrSet<Function *, 2> Barriers;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (const OpInfo *Op = getOpInfo(&I); Op && Op->has(OpTrait::Barrier))
        Barriers.insert(cast<CallInst>(I).getCalledFunction());
  for (Function *Barrier : Barriers)
    Barrier->removeFnAttr(Attribute::NoDuplicate);
  Action();
  for (Function *Barrier : Barriers)
    Barrier->setCannotDuplicate();
}

bool optimize::simplifyLoops(Function &F, FunctionAnalysisManager &Analyses,
                             bool NeedsLiteralOffsets) {
  LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  if (Loops.empty())
    return false;
  DominatorTree &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  AssumptionCache &Assumptions = Analyses.getResult<AssumptionAnalysis>(F);
  ScalarEvolution Evolution(F, Analyses.getResult<TargetLibraryAnalysis>(F),
                            Assumptions, Dominators, Loops);
  bool Changed = false;
  // Inner loops first, so that each is seen before a copy of it is made.
  SmallVector<Loop *, 4> OuterFirst = Loops.getLoopsInPreorder();
  for (Loop *L : reverse(OuterFirst)) {
    bool Dead = L->isInnermost() && isDead(*L);
    uint64_t Limit = Dead || !mayHaveConstantCount(*L)
                         ? 0
                         : getSizeLimit(*L, NeedsLiteralOffsets);
    unsigned Trips =
        Limit && L->getLoopLatch() ? getTripCount(*L, Evolution) : 0;
    if (!Dead && (!Trips || (Trips > 1 && measure(*L) * Trips > Limit)))
      continue;

    Changed = true;
    simplifyLoop(L, &Dominators, &Loops, &Evolution, &Assumptions, nullptr,
                 /*PreserveLCSSA=*/false);
    formLCSSARecursively(*L->getOutermostLoop(), Dominators, &Loops,
                         &Evolution);
    if (!L->isLoopSimplifyForm())
      continue;
    if (Dead) {
      deleteDeadLoop(L, &Dominators, &Evolution, &Loops);
      continue;
    }
    UnrollLoopOptions Whole{};
    Whole.Count = Trips;
    Whole.Force = true;
    OptimizationRemarkEmitter Remarks(&F, nullptr);
    withCopyableBarriers(*L, [&] {
      UnrollLoop(L, Whole, &Loops, &Evolution, &Dominators, &Assumptions,
                 &Analyses.getResult<TargetIRAnalysis>(F), &Remarks,
                 /*PreserveLCSSA=*/true);
    });
  }
  if (Changed) {
    PreservedAnalyses Kept;
    Kept.preserve<DominatorTreeAnalysis>();
    Kept.preserve<LoopAnalysis>();
    Analyses.invalidate(F, Kept);
  }
  return Changed;
}
