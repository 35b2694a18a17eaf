#include "DxilPasses/Optimize/Unroll.h"
#include "DxilPasses/Optimize/Fold.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace dxc::optimize;

namespace {
/// The part of a loop that one condition depends on.
class Counter {
public:
  explicit Counter(const Loop &L) : L(L), Latch(L.getLoopLatch()) {}

  /// False if \p Condition depends on anything but constants and the trip.
  bool trace(Value *Condition);
  /// The value of \p Condition on the next trip, if it folds.
  ConstantInt *advance(Value *Condition);
  size_t size() const { return Values.size(); }

private:
  Constant *getStart(const PHINode &Phi) const;
  Constant *get(Value *V) const {
    return isa<Constant>(V) ? cast<Constant>(V) : Values.lookup(V);
  }

  const Loop &L;
  BasicBlock *Latch;
  /// Each with its value on the next trip.
  SmallVector<std::pair<PHINode *, Constant *>, 2> Phis;
  SmallVector<Instruction *, 4> Steps;
  SmallDenseMap<Value *, Constant *, 8> Values;
};
} // namespace

Constant *Counter::getStart(const PHINode &Phi) const {
  SmallPtrSet<Value *, 2> Starts;
  for (const Use &Incoming : Phi.incoming_values())
    if (Phi.getIncomingBlock(Incoming) != Latch)
      Starts.insert(Incoming);
  return Phi.getParent() == L.getHeader() && Starts.size() == 1
             ? dyn_cast<Constant>(*Starts.begin())
             : nullptr;
}

bool Counter::trace(Value *Condition) {
  for (SmallVector<Value *, 8> Pending = {Condition}; !Pending.empty();) {
    Value *V = Pending.pop_back_val();
    if (isa<Constant>(V) || !Values.try_emplace(V).second)
      continue;
    auto *I = dyn_cast<Instruction>(V);
    if (!I || isa<CallInst>(I) || !L.contains(I))
      return false;
    if (auto *Phi = dyn_cast<PHINode>(I)) {
      Constant *Start = getStart(*Phi);
      if (!Start)
        return false;
      Phis.emplace_back(Phi, Start);
      Pending.push_back(Phi->getIncomingValueForBlock(Latch));
    } else {
      append_range(Pending, I->operand_values());
    }
  }
  // A loop lists its blocks in reverse post-order.
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (!isa<PHINode>(I) && Values.contains(&I))
        Steps.push_back(&I);
  return true;
}

ConstantInt *Counter::advance(Value *Condition) {
  for (auto [Phi, Next] : Phis)
    Values[Phi] = Next;
  for (Instruction *I : Steps) {
    auto Operands = to_vector<4>(
        map_range(I->operand_values(), [&](Value *V) { return get(V); }));
    Constant *Result = dxc::foldConstants(*I, Operands);
    if (!Result)
      return nullptr;
    Values[I] = Result;
  }
  for (auto &[Phi, Next] : Phis)
    Next = get(Phi->getIncomingValueForBlock(Latch));
  return dyn_cast<ConstantInt>(get(Condition));
}

std::optional<CountedExit>
dxc::optimize::findCountedExit(const Loop &L, const DominatorTree &Tree,
                               uint64_t MostTrips, uint64_t &Budget) {
  std::optional<CountedExit> Earliest;
  BasicBlock *Latch = L.getLoopLatch();
  if (!Latch)
    return std::nullopt;
  // Only the blocks that dominate the latch run on every trip.
  for (const DomTreeNode *Node = Tree.getNode(Latch);
       Node && L.contains(Node->getBlock()); Node = Node->getIDom()) {
    auto *Branch = dyn_cast<BranchInst>(Node->getBlock()->getTerminator());
    Counter Count(L);
    if (!Branch || !L.isLoopExiting(Node->getBlock()) ||
        !Count.trace(Branch->getCondition()))
      continue;
    for (uint64_t Trip = 1; Trip <= MostTrips && Count.size() <= Budget;
         ++Trip) {
      Budget -= Count.size();
      ConstantInt *Condition = Count.advance(Branch->getCondition());
      if (!Condition)
        break;
      if (!L.contains(Branch->getSuccessor(Condition->isZero()))) {
        Earliest = {Branch, Trip};
        MostTrips = Trip;
      }
    }
  }
  return Earliest;
}

namespace {
/// Copies each trip but the last in front of the loop. The original is the
/// last, so that what follows a loop with one exit needs no change.
class Unroller {
public:
  Unroller(Loop &L, BranchInst &Exit);
  void copyTrip();
  void finish();

private:
  bool isOutside(const Use &U) const;
  void copyExits(BasicBlock &Old, BasicBlock &New);
  Value *map(Value *Old) const {
    Value *New = Map.lookup(Old);
    return New ? New : Old;
  }

  Loop &L;
  BranchInst &Exit;
  bool LeavesIfFalse = L.contains(Exit.getSuccessor(0));
  BasicBlock *Header = L.getHeader(), *Latch = L.getLoopLatch();
  /// The one block that leads to the next trip.
  BasicBlock *Before = L.getLoopPredecessor();
  /// Each with its value on the next trip.
  SmallVector<std::pair<PHINode *, Value *>, 4> Phis;
  /// The values that may leave by several exits.
  SmallVector<std::pair<Instruction *, std::unique_ptr<SSAUpdater>>, 0> Results;
  ValueToValueMapTy Map;
};
} // namespace

bool Unroller::isOutside(const Use &U) const {
  auto *User = cast<Instruction>(U.getUser());
  auto *Phi = dyn_cast<PHINode>(User);
  return !L.contains(Phi ? Phi->getIncomingBlock(U) : User->getParent());
}

Unroller::Unroller(Loop &L, BranchInst &Exit) : L(L), Exit(Exit) {
  if (!Before) {
    SmallSetVector<BasicBlock *, 4> Entries(from_range, predecessors(Header));
    Entries.remove(Latch);
    Before = SplitBlockPredecessors(Header, Entries.getArrayRef(), "");
  }
  for (PHINode &Phi : Header->phis())
    Phis.emplace_back(&Phi, Phi.getIncomingValueForBlock(Before));
  if (L.getExitingBlock())
    return;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (any_of(I.uses(), [&](const Use &U) { return isOutside(U); })) {
        auto Updater = std::make_unique<SSAUpdater>();
        Updater->Initialize(I.getType(), "");
        Results.emplace_back(&I, std::move(Updater));
      }
}

static void jump(Instruction &Terminator, BasicBlock *To) {
  ReplaceInstWithInst(&Terminator, BranchInst::Create(To));
}

void Unroller::copyExits(BasicBlock &Old, BasicBlock &New) {
  if (&Old == Exit.getParent())
    return jump(New.back(), New.back().getSuccessor(!LeavesIfFalse));
  for (BasicBlock *Next : successors(&Old))
    if (!L.contains(Next))
      for (PHINode &Phi : Next->phis())
        Phi.addIncoming(map(Phi.getIncomingValueForBlock(&Old)), &New);
}

void Unroller::copyTrip() {
  SmallVector<BasicBlock *, 8> Copies;
  for (BasicBlock *Block : L.blocks()) {
    Map[Block] = Copies.emplace_back(CloneBasicBlock(Block, Map));
    Copies.back()->insertInto(Header->getParent(), Header);
  }
  for (auto [Phi, Next] : Phis) {
    cast<PHINode>(Map[Phi])->eraseFromParent();
    Map[Phi] = Next;
  }
  remapInstructionsInBlocks(Copies, Map);
  for (auto [Old, New] : zip(L.blocks(), Copies))
    copyExits(*Old, *New);
  for (auto &[I, Updater] : Results)
    Updater->AddAvailableValue(cast<BasicBlock>(map(I->getParent())), map(I));
  for (auto &[Phi, Next] : Phis)
    Next = map(Phi->getIncomingValueForBlock(Latch));

  Before->back().replaceSuccessorWith(Header, Copies.front());
  Before = cast<BasicBlock>(map(Latch));
  Before->back().replaceSuccessorWith(Copies.front(), Header);
  Before->back().setMetadata(LLVMContext::MD_loop, nullptr);
}

void Unroller::finish() {
  for (auto &[I, Updater] : Results) {
    Updater->AddAvailableValue(I->getParent(), I);
    for (Use *U : to_vector(make_pointer_range(I->uses())))
      if (isOutside(*U))
        Updater->RewriteUse(*U);
  }
  for (auto [Phi, Next] : Phis) {
    Phi->replaceAllUsesWith(Next);
    Phi->eraseFromParent();
  }
  Exit.getSuccessor(!LeavesIfFalse)
      ->removePredecessor(Exit.getParent(), /*KeepOneInputPHIs=*/true);
  jump(Exit, Exit.getSuccessor(LeavesIfFalse));
}

void dxc::optimize::unroll(Loop &L, CountedExit Exit) {
  assert(Exit.Trip >= 1 && Exit.Branch->isConditional() && L.getLoopLatch());
  Unroller Trips(L, *Exit.Branch);
  for (uint64_t Trip = 1; Trip != Exit.Trip; ++Trip)
    Trips.copyTrip();
  Trips.finish();
}
