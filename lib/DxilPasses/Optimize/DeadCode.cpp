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
  void findCycles(Instruction &Start);
  void erase();

  static constexpr unsigned Live = 0, Erased = UINT_MAX;

  Dead Which;
  SmallVector<Instruction *, 64> Found;
  /// Live, Erased, or the order in which the running search came to it.
  DenseMap<Instruction *, unsigned> States;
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

/// Tarjan's search along uses, which ends at the first effect: a component that
/// is complete before then leads to none, and all others lead to it.
void Eraser::findCycles(Instruction &Start) {
  struct Step {
    Instruction *I;
    Value::user_iterator NextUser;
    /// A write leads only to its variable.
    Instruction *Slot;
    unsigned Lowest;
  };
  SmallVector<Step, 32> Path;
  SmallVector<Instruction *, 32> Open;
  for (Instruction *Next = &Start; Next || !Path.empty();) {
    if (Instruction *I = std::exchange(Next, nullptr)) {
      auto [State, IsNew] = States.try_emplace(I, Open.size() + 1);
      if (!IsNew && State->second == Live)
        break;
      if (!IsNew) {
        if (!Path.empty())
          Path.back().Lowest = std::min(Path.back().Lowest, State->second);
        continue;
      }
      Open.push_back(I);
      Path.push_back({I, I->user_begin(), getWrittenSlot(*I), State->second});
      if (!Path.back().Slot && hasEffect(*I))
        break;
    } else if (Step &Top = Path.back(); Top.Slot) {
      Next = std::exchange(Top.Slot, nullptr);
    } else if (Top.NextUser != Top.I->user_end()) {
      Next = cast<Instruction>(*Top.NextUser++);
    } else if (Step Done = Path.pop_back_val();
               Open[Done.Lowest - 1] != Done.I) {
      Path.back().Lowest = std::min(Path.back().Lowest, Done.Lowest);
    } else {
      while (Open.size() >= Done.Lowest)
        States[Found.emplace_back(Open.pop_back_val())] = Erased;
    }
  }
  for (Instruction *I : Open)
    States[I] = Live;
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
      if (Source && Source->use_empty() &&
          (Index >= Given || States.lookup(Source) != Erased) &&
          !hasEffect(*Source))
        Found.push_back(Source);
    }
  }
  for (Instruction *I : Found)
    I->eraseFromParent();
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
