// One sweep in dominance order that folds each instruction and then looks for
// an equal one above it, so that a constant runs through a whole inlined call
// at once.
#include "DXIL/ImportedForm.h"
#include "DxilPasses/Optimize/Steps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Dominators.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;

namespace {
class Sweep {
public:
  Sweep(Function &F, DominatorTree &Dominators)
      : F(F), Dominators(Dominators),
        Query(F.getDataLayout(), nullptr, &Dominators),
        Builder(F.getContext(), ConstantFolder(),
                IRBuilderCallbackInserter(
                    [this](Instruction *I) { Built.push_back(I); })) {}

  bool run();

private:
  void visit(Instruction &I);
  Value *fold(Instruction &I);
  Instruction *findEqual(Instruction &I);
  unsigned getEpoch(const BasicBlock &Block);
  void markDeadEdges(BasicBlock &Block);
  Value *foldPhi(PHINode &Phi);

  Function &F;
  DominatorTree &Dominators;
  SimplifyQuery Query;
  SmallVector<Instruction *, 4> Built;
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> Builder;
  /// By hash. The epoch is zero for a value that does not depend on memory.
  DenseMap<hash_code, SmallVector<std::pair<Instruction *, unsigned>, 1>> Seen;
  /// Nothing is written between two points of one epoch.
  unsigned Epoch = 0, LastEpoch = 0;
  DenseMap<const BasicBlock *, unsigned> EpochAtEnd;
  /// The only successor that a visited block can reach; null if it never runs.
  DenseMap<const BasicBlock *, const BasicBlock *> OnlyExit;
  bool Changed = false;
};
} // namespace

/// True if the first two operands of \p I may be swapped; for an op, those
/// after the opcode.
static bool commutes(const Instruction &I, const OpInfo *Op) {
  if (!Op)
    return I.isCommutative();
  return is_contained({OpCode::FMax, OpCode::FMin, OpCode::IMax, OpCode::IMin,
                       OpCode::UMax, OpCode::UMin, OpCode::FMad, OpCode::IMad,
                       OpCode::UMad},
                      Op->Code);
}

static SmallVector<Value *, 16> getSortedOperands(Instruction &I,
                                                  const OpInfo *Op) {
  SmallVector<Value *, 16> Operands(I.operand_values());
  if (size_t First = Op ? 1 : 0;
      commutes(I, Op) && std::less<>()(Operands[First + 1], Operands[First]))
    std::swap(Operands[First], Operands[First + 1]);
  return Operands;
}

Instruction *Sweep::findEqual(Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (I.mayHaveSideEffects() || I.getType()->isVoidTy() ||
      isa<AllocaInst, PHINode>(I))
    return nullptr;
  const OpInfo *Op = getOpInfo(&I);
  const auto *Load = dyn_cast<LoadInst>(&I);
  const auto *Source = dyn_cast_or_null<GlobalVariable>(
      Load ? Load->getPointerOperand()->stripInBoundsOffsets() : nullptr);
  bool IsFixed = !I.mayReadFromMemory() || (Source && Source->isConstant() &&
                                            !Source->isExternallyInitialized());
  unsigned Now = IsFixed ? 0 : Epoch;

  SmallVector<Value *, 16> Operands = getSortedOperands(I, Op);
  const auto *Extract = dyn_cast<ExtractValueInst>(&I);
  auto &Bucket = Seen[hash_combine(I.getOpcode(), I.getType(), Now,
                                   Extract ? Extract->getIndices()[0] : 0,
                                   hash_combine_range(Operands))];
  // The latest is the likeliest to dominate; the limit keeps the sweep linear.
  constexpr size_t MostTried = 8;
  BasicBlock *Block = I.getParent();
  for (auto [Other, Then] : reverse(ArrayRef(Bucket).take_back(MostTried))) {
    if (Then != Now ||
        !Other->isSameOperationAs(&I, Instruction::CompareIgnoringAlignment) ||
        getSortedOperands(*Other, Op) != Operands)
      continue;
    BasicBlock *Theirs = Other->getParent();
    if (Theirs == Block)
      return Other;
    if (Call && Call->isConvergent())
      continue;
    if (Dominators.dominates(Theirs, Block))
      return Other;
    // Both sides of a branch compute it, so it is computed either way.
    BasicBlock *Fork = Block->getSinglePredecessor();
    if (IsFixed && Fork && Fork == Theirs->getSinglePredecessor() &&
        succ_size(Fork) == 2) {
      Other->moveBefore(Fork->getTerminator()->getIterator());
      Other->applyMergedLocation(Other->getDebugLoc(), I.getDebugLoc());
      return Other;
    }
  }
  Bucket.emplace_back(&I, Now);
  return nullptr;
}

/// The one value that reaches \p Phi by the edges that can be taken.
Value *Sweep::foldPhi(PHINode &Phi) {
  Value *Only = nullptr;
  for (auto [Incoming, From] : zip(Phi.incoming_values(), Phi.blocks())) {
    auto Exit = OnlyExit.find(From);
    if (Incoming == &Phi ||
        (Exit != OnlyExit.end() && Exit->second != Phi.getParent()))
      continue;
    if (Only && Only != Incoming)
      return nullptr;
    Only = Incoming;
  }
  return Only && Dominators.dominates(Only, &Phi) ? Only : nullptr;
}

/// The result of a division by zero is all ones, where LLVM has poison.
static Constant *foldDivisionByZero(const Instruction &I) {
  const auto *Divisor =
      dyn_cast_or_null<Constant>(I.isIntDivRem() ? I.getOperand(1) : nullptr);
  return Divisor && Divisor->isNullValue()
             ? Constant::getAllOnesValue(I.getType())
             : nullptr;
}

Value *Sweep::fold(Instruction &I) {
  if (const OpInfo *Op = getOpInfo(&I)) {
    // DXC's inliner leaves nounwind on calls, which would set equal ones apart.
    if (cast<CallInst>(I).getAttributes().hasFnAttr(Attribute::NoUnwind))
      cast<CallInst>(I).removeFnAttr(Attribute::NoUnwind);
    if (Constant *Result = optimize::evaluateOp(*Op, cast<CallInst>(I)))
      return Result;
  } else if (!isa<CallInst>(I)) {
    if (Value *Only =
            isa<PHINode>(I) ? foldPhi(cast<PHINode>(I)) : foldDivisionByZero(I))
      return Only;
    if (hasNonFiniteOperand(I))
      allowNonFinite(I);
    if (Value *Simpler = simplifyInstruction(&I, Query.getWithInstruction(&I)))
      return Simpler;
  }
  Builder.SetInsertPoint(&I);
  return optimize::combine(I, Builder);
}

void Sweep::visit(Instruction &I) {
  if (I.mayWriteToMemory() && !I.isLifetimeStartOrEnd())
    Epoch = ++LastEpoch;
  if (I.use_empty())
    return;
  Value *Equal = fold(I);
  while (Equal == &I) {
    Changed = true;
    Equal = fold(I);
  }
  if (!Equal) {
    Equal = findEqual(I);
    if (!Equal)
      return;
    cast<Instruction>(Equal)->andIRFlags(&I);
  }
  I.replaceAllUsesWith(Equal);
  I.eraseFromParent();
  Changed = true;
  for (Instruction *New : std::exchange(Built, {}))
    visit(*New);
}

unsigned Sweep::getEpoch(const BasicBlock &Block) {
  unsigned Common = 0;
  for (const BasicBlock *From : predecessors(&Block)) {
    unsigned Theirs = EpochAtEnd.lookup(From);
    if (!Theirs || (Common && Common != Theirs))
      return ++LastEpoch;
    Common = Theirs;
  }
  return Common ? Common : ++LastEpoch;
}

void Sweep::markDeadEdges(BasicBlock &Block) {
  Instruction *End = Block.getTerminator();
  auto *Condition = dyn_cast_or_null<ConstantInt>(
      End->getNumSuccessors() > 1 ? End->getOperand(0) : nullptr);
  if (auto *Switch = dyn_cast<SwitchInst>(End); Switch && Condition)
    OnlyExit[&Block] = Switch->findCaseValue(Condition)->getCaseSuccessor();
  else if (Condition)
    OnlyExit[&Block] = End->getSuccessor(Condition->isZero());
}

bool Sweep::run() {
  Seen.reserve(F.getInstructionCount());
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    if (!Block->isEntryBlock() &&
        all_of(predecessors(Block), [&](const BasicBlock *From) {
          auto Exit = OnlyExit.find(From);
          return Exit != OnlyExit.end() && Exit->second != Block;
        })) {
      OnlyExit[Block] = nullptr;
      continue;
    }
    Changed |=
        isa<PHINode>(Block->front()) && EliminateDuplicatePHINodes(Block);
    Epoch = getEpoch(*Block);
    for (Instruction &I : make_early_inc_range(*Block))
      visit(I);
    EpochAtEnd[Block] = Epoch;
    markDeadEdges(*Block);
  }
  return Changed;
}

bool optimize::numberValues(Function &F, DominatorTree &Dominators) {
  return Sweep(F, Dominators).run();
}
