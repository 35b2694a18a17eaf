// Most code is live, so this looks for what is dead and marks nothing else: an
// unused value, or a cycle, which must pass through a phi or a variable.
#include "DxilPasses/Optimize/DeadCode.h"

#include "dxc/DXIL/Ops.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;

namespace {
class Eraser {
public:
  explicit Eraser(Dead Which) : Which(Which) {}
  bool run(Function &F);

private:
  AllocaInst *getWrittenSlot(Instruction &I) const;
  bool hasEffect(const Instruction &I) const;
  bool enter(Instruction &I);
  void leave();
  void findCycles(Instruction &Start);
  void erase();

  static constexpr unsigned Live = 0, Erased = UINT_MAX;

  Dead Which;
  SmallVector<Instruction *, 64> Found;
  /// Live, Erased, or the order in which the running search came to it.
  DenseMap<Instruction *, unsigned> States;

  struct Step {
    Instruction *I;
    Value::user_iterator NextUser;
    /// A write leads only to its variable.
    Instruction *Slot;
    /// The earliest in Open, counting from 1, that it is known to lead to.
    unsigned Lowest;
  };
  SmallVector<Step, 32> Path;
  /// What the running search has come to, and is in no complete component.
  SmallVector<Instruction *, 32> Open;
};
} // namespace

/// The local variable that \p I only writes or marks, or null.
AllocaInst *Eraser::getWrittenSlot(Instruction &I) const {
  if (Which == Dead::Values)
    return nullptr;
  Value *Pointer = nullptr;
  if (auto *Store = dyn_cast<StoreInst>(&I))
    Pointer = Store->getPointerOperand();
  else if (I.isLifetimeStartOrEnd())
    Pointer = I.getOperand(0);
  // Unreachable code may define an address by itself.
  for (unsigned Steps = 64;
       Steps && isa_and_nonnull<GetElementPtrInst, BitCastInst>(Pointer);
       --Steps)
    Pointer = cast<Instruction>(Pointer)->getOperand(0);
  return dyn_cast_or_null<AllocaInst>(Pointer);
}

bool Eraser::hasEffect(const Instruction &I) const {
  if (I.isBinaryOp())
    return false;
  // A wave op is declared to write only so that nothing moves or merges it.
  if (const OpInfo *Op = getOpInfo(&I))
    return Op->Effects >= OpEffects::Writes &&
           (Which == Dead::Values || !Op->has(OpTrait::Wave));
  return I.isTerminator() || I.mayHaveSideEffects();
}

/// Adds \p I to the running search. False if it is, or leads to, an effect.
bool Eraser::enter(Instruction &I) {
  auto [Known, IsNew] = States.try_emplace(&I, Open.size() + 1);
  unsigned State = Known->second;
  if (!IsNew) {
    if (!Path.empty())
      Path.back().Lowest = std::min(Path.back().Lowest, State);
    return State != Live;
  }
  AllocaInst *Slot = getWrittenSlot(I);
  Open.push_back(&I);
  Path.push_back({&I, I.user_begin(), Slot, State});
  return Slot || !hasEffect(I);
}

/// Ends the last step, of which all users have been searched.
void Eraser::leave() {
  Step Done = Path.pop_back_val();
  assert(Done.Lowest != Live && Done.Lowest <= Open.size());
  bool StartsComponent = Open[Done.Lowest - 1] == Done.I;
  if (!StartsComponent) {
    assert(!Path.empty() && "the first step starts a component");
    Path.back().Lowest = std::min(Path.back().Lowest, Done.Lowest);
    return;
  }
  while (Open.size() >= Done.Lowest) {
    Found.push_back(Open.pop_back_val());
    States[Found.back()] = Erased;
  }
}

/// Tarjan's search along uses, which ends at the first effect: a component that
/// is complete before then leads to none, and all others lead to it.
void Eraser::findCycles(Instruction &Start) {
  bool MayBeDead = enter(Start);
  while (MayBeDead && !Path.empty()) {
    Step &Top = Path.back();
    if (Top.Slot)
      MayBeDead = enter(*std::exchange(Top.Slot, nullptr));
    else if (Top.NextUser != Top.I->user_end())
      MayBeDead = enter(*cast<Instruction>(*Top.NextUser++));
    else
      leave();
  }
  for (Instruction *I : Open)
    States[I] = Live;
  Open.clear();
  Path.clear();
}

/// Erases Found, which has all users of its members, and what only they used.
void Eraser::erase() {
  for (size_t Index = 0, Given = Found.size(); Index != Found.size(); ++Index) {
    Instruction *I = Found[Index];
    if (I->isUsedByMetadata())
      salvageDebugInfo(*I);
    for (Use &Operand : I->operands()) {
      auto *Source = dyn_cast<Instruction>(Operand);
      Operand = nullptr;
      if (!Source || !Source->use_empty())
        continue;
      bool IsListed = Index < Given && States.lookup(Source) == Erased;
      if (!IsListed && !hasEffect(*Source))
        Found.push_back(Source);
    }
  }
  for (Instruction *I : Found) {
    assert(I->use_empty() && "something live uses a dead value");
    I->eraseFromParent();
  }
}

bool Eraser::run(Function &F) {
  SmallVector<Instruction *, 32> Unused, Suspects;
  for (BasicBlock &Block : F)
    for (Instruction &I : Block)
      if (I.use_empty() && !hasEffect(I))
        Unused.push_back(&I);
      else if (isa<PHINode, AllocaInst>(I))
        Suspects.push_back(&I);
  for (Instruction *I : Suspects)
    findCycles(*I);
  for (Instruction *I : Unused)
    if (States.try_emplace(I, Erased).second)
      Found.push_back(I);
  erase();
  return !Found.empty();
}

bool dxc::eraseDeadCode(Function &F, Dead Which) {
  return Eraser(Which).run(F);
}
