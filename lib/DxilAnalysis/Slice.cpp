// A search backwards over data and control dependences and across calls, until
// nothing is added. It does not ask which store reaches a load, or which call a
// parameter is from, so it may find too much.
#include "DxilAnalysis/Slice.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/IteratedDominanceFrontier.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;

namespace {
class Search {
public:
  Search(Module &M, ArrayRef<Instruction *> Roots);
  SetVector<Instruction *> run();

private:
  void add(Value *V);
  void addWriters(Value *Pointer);
  void addResults(Function &F);
  void addBlock(BasicBlock *Block);
  void visit(Instruction &I);
  void addDecidingBranches();

  SetVector<Instruction *> Reached;
  /// Functions and their parameters.
  SmallPtrSet<Value *, 8> Seen;
  /// What calls pass for those parameters, still to be added.
  SmallVector<Value *, 8> Passed;
  /// What may write each variable, until one of its loads is reached.
  DenseMap<const Value *, SmallVector<Instruction *, 2>> Writers;
  SmallPtrSet<BasicBlock *, 32> Blocks;
  MapVector<Function *, SmallPtrSet<BasicBlock *, 16>> NewBlocks;
  DenseMap<Function *, std::unique_ptr<PostDominatorTree>> Trees;
};
} // namespace

Search::Search(Module &M, ArrayRef<Instruction *> Roots) {
  Reached.insert_range(Roots);
  if (Reached.empty())
    return;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (I.mayWriteToMemory())
        for (Value *Operand : I.operand_values())
          if (Operand->getType()->isPointerTy() && !isa<Function>(Operand))
            Writers[getUnderlyingObject(Operand)].push_back(&I);
}

void Search::add(Value *V) {
  if (auto *I = dyn_cast<Instruction>(V))
    Reached.insert(I);
  auto *Parameter = dyn_cast<Argument>(V);
  if (!Parameter || !Seen.insert(Parameter).second)
    return;
  for (User *U : Parameter->getParent()->users())
    if (auto *Call = dyn_cast<CallInst>(U);
        Call && Call->getCalledFunction() == Parameter->getParent())
      Passed.push_back(Call->getArgOperand(Parameter->getArgNo()));
}

void Search::addWriters(Value *Pointer) {
  if (!Pointer->getType()->isPointerTy())
    return;
  auto Found = Writers.find(getUnderlyingObject(Pointer));
  if (Found != Writers.end())
    Reached.insert_range(std::exchange(Found->second, {}));
}

/// What a [noinline] function returns, or writes through its parameters.
void Search::addResults(Function &F) {
  if (F.isDeclaration() || !Seen.insert(&F).second)
    return;
  for (BasicBlock &Block : F)
    if (isa<ReturnInst>(Block.getTerminator()))
      add(Block.getTerminator());
  for (Argument &Parameter : F.args())
    addWriters(&Parameter);
}

void Search::addBlock(BasicBlock *Block) {
  if (Blocks.insert(Block).second)
    NewBlocks[Block->getParent()].insert(Block);
}

void Search::visit(Instruction &I) {
  addBlock(I.getParent());
  if (auto *Phi = dyn_cast<PHINode>(&I))
    for (BasicBlock *From : Phi->blocks())
      add(From->getTerminator());
  for (Value *Operand : I.operand_values()) {
    add(Operand);
    if (isa<LoadInst, CallInst>(I))
      addWriters(Operand);
  }
  auto *Call = dyn_cast<CallInst>(&I);
  if (Function *Callee = Call ? Call->getCalledFunction() : nullptr)
    addResults(*Callee);
}

/// A block runs or not by the branches on its post-dominance frontier.
void Search::addDecidingBranches() {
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

SetVector<Instruction *> Search::run() {
  for (size_t Next = 0; Next != Reached.size();) {
    while (Next != Reached.size())
      visit(*Reached[Next++]);
    while (!Passed.empty()) {
      Value *Argument = Passed.pop_back_val();
      add(Argument);
      addWriters(Argument);
    }
    addDecidingBranches();
  }
  return std::move(Reached);
}

SetVector<Instruction *> dxc::findBackwardSlice(Module &M,
                                                ArrayRef<Instruction *> Roots) {
  return Search(M, Roots).run();
}
