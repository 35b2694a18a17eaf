// In a one-piece compile, all that a precise value is computed from is precise:
// its operands, what was stored where it is loaded from, and the conditions of
// the branches that lead to it. In a library that ends at each call.
#include "DXIL/ImportedForm.h"
#include "DxilLinker/Library.h"
#include "DxilLinker/Lower/Steps.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/IteratedDominanceFrontier.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;

/// Whether DXIL says of \p I if it is precise.
static bool hasPrecision(const Instruction &I) {
  if (isa<CallInst>(I))
    return I.getType()->isFPOrFPVectorTy();
  return isa<FCmpInst>(I) || (I.isBinaryOp() && isa<FPMathOperator>(I));
}

static bool isPrecise(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return Call->getAttributes().hasFnAttr(PreciseAttribute);
  return hasPrecision(I) && I.getFastMathFlags().none();
}

void lower::makePrecise(Instruction &I) {
  if (auto *Call = dyn_cast<CallInst>(&I))
    Call->addFnAttr(Attribute::get(I.getContext(), PreciseAttribute));
  if (isa<FPMathOperator>(I))
    I.copyFastMathFlags(FastMathFlags());
}

/// Adds all that is computed from \p Values, through local variables too if
/// \p ThroughMemory.
static void addUsers(SetVector<Value *> &Values, bool ThroughMemory) {
  for (size_t Next = 0; Next != Values.size(); ++Next)
    for (User *U : Values[Next]->users()) {
      Values.insert(U);
      if (!ThroughMemory || !isa<StoreInst, CallInst>(U))
        continue;
      for (Value *Operand : U->operand_values())
        if (Value *Local = getUnderlyingObject(Operand); isa<AllocaInst>(Local))
          Values.insert(Local);
    }
}

void lower::inferPrecision(Function &F) {
  if (none_of(instructions(F), isPrecise))
    return;
  SetVector<Value *> Precise, Fast;
  for (Instruction &I : instructions(F))
    if (hasPrecision(I) && !isPrecise(I))
      Fast.insert(&I);
  addUsers(Fast, /*ThroughMemory=*/false);

  // DXC loses `fast` where it moves a shuffle past vector math. With a fast
  // operand, that math was not precise. It gets a flag that DXIL does not have,
  // and so is written as it was but makes nothing else precise.
  for (Instruction &I : instructions(F))
    if (I.isBinaryOp() && I.getType()->isVectorTy() && isPrecise(I) &&
        Fast.contains(&I))
      I.setHasAllowContract(true);
    else if (isPrecise(I))
      Precise.insert(&I);
  addUsers(Precise, /*ThroughMemory=*/true);

  // DXC marks a call only if it returns a float or a vector. Of one that gives
  // a precise matrix, struct or out parameter, all that shows is that its
  // arguments were made precise.
  for (Value *V : Precise) {
    auto *Call = cast<Instruction>(V);
    if (isUserCall(*Call) && !Fast.contains(Call) &&
        (Call->getType()->isAggregateType() ||
         hasPointer(cast<CallInst>(Call)->getFunctionType())))
      makePrecise(*Call);
  }
}

namespace {
class Propagation {
public:
  explicit Propagation(Module &M);
  void run();

private:
  void add(Value *V);
  void addBlock(BasicBlock *Block);
  void visit(Instruction &I);
  void addDecidingBranches();

  SetVector<Instruction *> Reached;
  /// What may write each variable, until one of its loads is reached.
  DenseMap<const Value *, SmallVector<Instruction *, 2>> Writers;
  SmallPtrSet<BasicBlock *, 32> Blocks;
  MapVector<Function *, SmallPtrSet<BasicBlock *, 16>> NewBlocks;
  DenseMap<Function *, std::unique_ptr<PostDominatorTree>> Trees;
};
} // namespace

Propagation::Propagation(Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (isPrecise(I))
        add(&I);
  if (Reached.empty())
    return;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (I.mayWriteToMemory())
        for (Value *Operand : I.operand_values())
          if (Operand->getType()->isPointerTy() && !isa<Function>(Operand))
            Writers[getUnderlyingObject(Operand)].push_back(&I);
}

void Propagation::add(Value *V) {
  if (auto *I = dyn_cast<Instruction>(V))
    Reached.insert(I);
}

void Propagation::addBlock(BasicBlock *Block) {
  if (Blocks.insert(Block).second)
    NewBlocks[Block->getParent()].insert(Block);
}

void Propagation::visit(Instruction &I) {
  if (hasPrecision(I))
    lower::makePrecise(I);
  addBlock(I.getParent());
  if (auto *Phi = dyn_cast<PHINode>(&I))
    for (BasicBlock *From : Phi->blocks())
      add(From->getTerminator());
  for (Value *Operand : I.operand_values()) {
    add(Operand);
    if (!isa<LoadInst, CallInst>(I) || !Operand->getType()->isPointerTy())
      continue;
    auto Found = Writers.find(getUnderlyingObject(Operand));
    if (Found != Writers.end())
      Reached.insert_range(std::exchange(Found->second, {}));
  }
}

/// A block runs or not by the branches on its post-dominance frontier.
void Propagation::addDecidingBranches() {
  for (auto &[F, New] : NewBlocks.takeVector()) {
    std::unique_ptr<PostDominatorTree> &Tree = Trees[F];
    if (!Tree)
      Tree = std::make_unique<PostDominatorTree>(*F);
    ReverseIDFCalculator Frontier(*Tree);
    Frontier.setDefiningBlocks(New);
    SmallVector<BasicBlock *, 16> Deciding;
    Frontier.calculate(Deciding);
    for (BasicBlock *Block : Deciding)
      add(Block->getTerminator());
  }
}

void Propagation::run() {
  for (size_t Next = 0; Next != Reached.size();) {
    while (Next != Reached.size())
      visit(*Reached[Next++]);
    addDecidingBranches();
  }
}

void lower::propagatePrecise(Module &M) { Propagation(M).run(); }
