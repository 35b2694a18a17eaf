// What SimplifyCFG leaves, as it knows neither ops nor what a branch costs on a
// device: a wave has to save, narrow and restore its mask of lanes, and then
// mostly runs both sides all the same.
#include "DXIL/Guards.h"
#include "DxilAnalysis/LoopForest.h"
#include "DxilPasses/Optimize/Combine.h"
#include "DxilPasses/Optimize/Gates.h"
#include "DxilPasses/Optimize/GuardedPasses.h"
#include "DxilPasses/Optimize/Steps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace dxc;

/// How many instructions and selects may take the place of a branch.
constexpr unsigned MostWork = 8;

using BlockSet = SmallPtrSet<const BasicBlock *, 32>;

static bool isScalar(const Value &V) {
  Type *T = V.getType();
  return T->isIntegerTy() || T->isFloatTy() || T->isHalfTy();
}

bool optimize::isCheap(const Instruction &I) {
  if (!isScalar(I))
    return false;
  if (const OpInfo *Op = getOpInfo(&I))
    return Op->has(OpProperty::Arithmetic) &&
           (!Op->has(OpProperty::Approximate) || Op->Code == OpCode::FMad);
  if (I.isBinaryOp())
    return !I.isIntDivRem() && I.getOpcode() != Instruction::FDiv &&
           I.getOpcode() != Instruction::FRem;
  return isa<CastInst, CmpInst, SelectInst, ExtractValueInst>(I);
}

static bool isDiscard(const Instruction &I) {
  std::optional<OpCall> Call = OpCall::match(&I, OpCode::Discard);
  return Call && isa<ConstantInt>(Call->input()) &&
         cast<ConstantInt>(Call->input())->isOne();
}

/// Where the sides of \p Branch meet, if each is at most one block.
static BasicBlock *findJoin(const BranchInst &Branch) {
  auto FindEnd = [&](unsigned N) {
    BasicBlock *Side = Branch.getSuccessor(N);
    return Side->getSinglePredecessor() ? Side->getSingleSuccessor() : Side;
  };
  return FindEnd(0) == FindEnd(1) &&
                 Branch.getSuccessor(0) != Branch.getSuccessor(1)
             ? FindEnd(0)
             : nullptr;
}

/// The blocks from which the two sides of \p Branch come to \p Join.
static std::array<BasicBlock *, 2> getEnds(BranchInst &Branch,
                                           const BasicBlock &Join) {
  auto GetEnd = [&](BasicBlock *Side) {
    return Side == &Join ? Branch.getParent() : Side;
  };
  return {GetEnd(Branch.getSuccessor(0)), GetEnd(Branch.getSuccessor(1))};
}

/// What \p I costs a device; more than any branch if it must stay in its own.
static unsigned getWork(const Instruction &I) {
  constexpr unsigned OfSlowMath = 3;
  // It only names a register.
  if (isa<ExtractValueInst>(I))
    return 0;
  if (optimize::isCheap(I) || isDiscard(I))
    return 1;
  std::optional<OpCode> Code = getOpCode(&I);
  bool IsSlowMath =
      Code ? is_contained(
                 {OpCode::Sqrt, OpCode::Rsqrt, OpCode::Exp, OpCode::Log}, *Code)
           : I.getOpcode() == Instruction::FDiv;
  return IsSlowMath && isScalar(I) ? OfSlowMath : MostWork + 1;
}

static bool isWorthFlattening(BranchInst &Branch, BasicBlock &Join) {
  unsigned Work = 0;
  for (BasicBlock *Side : successors(&Branch))
    if (Side != &Join)
      for (const Instruction &I : drop_end(*Side))
        if (Work += getWork(I); Work > MostWork)
          return false;
  // With other ways into the join, a select comes on top of its phi.
  unsigned SelectWork = Join.hasNPredecessors(2) ? 1 : 4;
  auto [True, False] = getEnds(Branch, Join);
  for (const PHINode &Phi : Join.phis()) {
    if (Phi.getIncomingValueForBlock(True) ==
        Phi.getIncomingValueForBlock(False))
      continue;
    Work += SelectWork;
    if (Work > MostWork || !isScalar(Phi))
      return false;
  }
  return true;
}

static void speculate(Instruction &I, BasicBlock &Fork) {
  I.dropDbgRecords();
  I.dropPoisonGeneratingFlags();
  I.moveBefore(Fork.getTerminator()->getIterator());
}

static bool flatten(BasicBlock &Fork, const BlockSet &Joins) {
  auto *Branch = dyn_cast<BranchInst>(Fork.getTerminator());
  if (!Branch || !Branch->isConditional())
    return false;
  BasicBlock *Join = findJoin(*Branch);
  if (!Joins.contains(Join) || asksForBranch(*Branch) ||
      !isWorthFlattening(*Branch, *Join))
    return false;

  Value *Condition = Branch->getCondition();
  IRBuilder<> B(Branch);
  std::array<BasicBlock *, 2> Ends = getEnds(*Branch, *Join);
  for (auto [IsElse, Side] : enumerate(Ends))
    if (Side != &Fork)
      for (Instruction &I : make_early_inc_range(drop_end(*Side))) {
        if (isDiscard(I))
          OpCall(I).use(OperandRole::Input) =
              IsElse ? B.CreateNot(Condition) : Condition;
        speculate(I, Fork);
      }
  for (PHINode &Phi : Join->phis()) {
    Value *True = Phi.removeIncomingValue(Ends[0], /*DeletePHIIfEmpty=*/false);
    Value *False = Phi.removeIncomingValue(Ends[1], /*DeletePHIIfEmpty=*/false);
    Phi.addIncoming(
        True == False ? True : B.CreateSelect(Condition, True, False), &Fork);
  }
  ReplaceInstWithInst(Branch, BranchInst::Create(Join));
  for (BasicBlock *Side : Ends)
    if (Side != &Fork)
      Side->eraseFromParent();
  // The fork stays, so that a chain of branches is not copied again and again.
  MergeBlockIntoPredecessor(Join);
  return true;
}

/// The operation that \p Incoming, of a phi, is the only use of, if its block
/// leads nowhere else.
static BinaryOperator *getLastStep(const Use &Incoming) {
  auto *I = dyn_cast<BinaryOperator>(Incoming);
  if (!I || !I->hasOneUse() || I->isShift() || I->isIntDivRem())
    return nullptr;
  BasicBlock *From =
      cast<PHINode>(Incoming.getUser())->getIncomingBlock(Incoming);
  return I->getParent() == From && From->getSingleSuccessor() ? I : nullptr;
}

/// phi(A op X, A op Y) is A op phi(X, Y), where A is operand \p Same of \p
/// Step. A by itself is A * 1.
static bool sinkThrough(PHINode &Phi, BinaryOperator &Step, unsigned Same,
                        Instruction &Before) {
  Value *Shared = Step.getOperand(Same);
  bool MayScale = Step.getOpcode() == Instruction::FMul &&
                  optimize::mayRegroup(&Step) && !mustFlush(Step);
  SmallVector<Value *, 4> Others;
  SmallVector<Instruction *, 4> Steps;
  for (const Use &Incoming : Phi.incoming_values()) {
    BinaryOperator *I = getLastStep(Incoming);
    if (Incoming == Shared && MayScale) {
      Others.push_back(ConstantFP::get(Phi.getType(), 1));
      continue;
    }
    if (!I || I->getOpcode() != Step.getOpcode() ||
        I->getOperand(Same) != Shared ||
        optimize::mayRegroup(I) != optimize::mayRegroup(&Step))
      return false;
    Others.push_back(I->getOperand(!Same));
    Steps.push_back(I);
  }
  if (Steps.size() < 2)
    return false;
  auto *Other = IRBuilder<>(&Phi).CreatePHI(Phi.getType(), Others.size());
  for (auto [V, From] : zip(Others, Phi.blocks()))
    Other->addIncoming(V, From);
  Instruction *Sunk = Step.clone();
  Sunk->insertBefore(Before.getIterator());
  Sunk->dropLocation();
  Sunk->dropPoisonGeneratingFlags();
  Sunk->setOperand(!Same, Other);
  Phi.replaceAllUsesWith(Sunk);
  Phi.eraseFromParent();
  for (Instruction *Old : Steps)
    Old->eraseFromParent();
  return true;
}

static bool sinkLastSteps(BasicBlock &Join) {
  Instruction &Start = *Join.getFirstNonPHIIt();
  bool Changed = false;
  for (PHINode *Phi : to_vector(make_pointer_range(Join.phis())))
    if (Use *Last = find_if(Phi->incoming_values(), getLastStep);
        Last != Phi->op_end()) {
      auto &Step = *cast<BinaryOperator>(*Last);
      Changed |= sinkThrough(*Phi, Step, 0, Start) ||
                 sinkThrough(*Phi, Step, 1, Start);
    }
  return Changed;
}

/// Whether \p Side lies between a branch and a join that has other ways in, and
/// does no more than the jump that it ends in.
static bool isNeedlessSide(BasicBlock &Side) {
  constexpr unsigned OfJump = 2;
  BasicBlock *Fork = Side.getSinglePredecessor();
  BasicBlock *Join = Side.getSingleSuccessor();
  if (!Fork || !Join || !isa<BranchInst>(Side.back()) ||
      !isa<BranchInst>(Fork->back()) || asksForBranch(Fork->back()) ||
      is_contained(successors(Fork), Join) || isCrowded(Join))
    return false;
  unsigned Work = 0;
  for (const Instruction &I : drop_end(Side))
    if (Work += getWork(I); Work > OfJump || isDiscard(I))
      return false;
  return true;
}

static bool skipNeedlessSides(Function &F) {
  if (none_of(F, isNeedlessSide))
    return false;
  LoopForest Loops((DominatorTree(F)));
  bool Changed = false;
  for (BasicBlock &Side : make_early_inc_range(F)) {
    if (!isNeedlessSide(Side))
      continue;
    BasicBlock *Fork = Side.getSinglePredecessor();
    BasicBlock *Join = Side.getSingleSuccessor();
    // Lanes leave a loop, and meet for its next trip, where they did.
    const LoopForest::Node *Around = Loops.getLoopFor(Fork);
    if (Around && (Loops.getLoopFor(&Side) != Around || Around->Header == Join))
      continue;
    for (Instruction &I : make_early_inc_range(drop_end(Side)))
      speculate(I, *Fork);
    Fork->back().replaceSuccessorWith(&Side, Join);
    Join->replacePhiUsesWith(&Side, Fork);
    Side.eraseFromParent();
    Changed = true;
  }
  return Changed;
}

bool optimize::shortenBranches(Function &F) {
  // The limit keeps the time linear.
  constexpr unsigned MostWaysIn = 16;
  bool Changed = false;
  SmallVector<WeakVH, 32> Blocks;
  // Joins has no start of a loop, where lanes would then meet at other times.
  BlockSet Seen, Joins;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    if (succ_size(Block) == 2)
      Blocks.emplace_back(Block);
    if (Block->hasNPredecessorsOrMore(2) &&
        !Block->hasNPredecessorsOrMore(MostWaysIn) &&
        all_of(predecessors(Block),
               [&](const BasicBlock *From) { return Seen.contains(From); })) {
      Joins.insert(Block);
      Changed |= sinkLastSteps(*Block);
    }
    Seen.insert(Block);
  }
  for (Value *Block : Blocks)
    while (Block && flatten(*cast<BasicBlock>(Block), Joins))
      Changed = true;
  return skipNeedlessSides(F) || Changed;
}
