#include "DxilPasses/Optimize/Steps.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;

/// The local variable that \p I only writes or marks, or null.
static AllocaInst *getWrittenSlot(Instruction &I) {
  Value *Pointer = nullptr;
  if (auto *Store = dyn_cast<StoreInst>(&I))
    Pointer = Store->getPointerOperand();
  else if (I.isLifetimeStartOrEnd())
    Pointer = I.getOperand(0);
  while (isa_and_nonnull<GetElementPtrInst, BitCastInst>(Pointer))
    Pointer = cast<Instruction>(Pointer)->getOperand(0);
  return dyn_cast_or_null<AllocaInst>(Pointer);
}

/// A wave op is declared to write only so that nothing moves or merges it.
static bool hasEffect(const Instruction &I) {
  if (!I.isTerminator() && !I.mayHaveSideEffects())
    return false;
  const OpInfo *Op = getOpInfo(&I);
  return !Op || !Op->has(OpTrait::Wave);
}

bool optimize::removeDeadValues(Function &F) {
  SmallPtrSet<Instruction *, 32> Live;
  Live.reserve(F.getInstructionCount());
  SmallVector<Instruction *, 64> Worklist;
  auto Keep = [&](Instruction *I) {
    if (I && Live.insert(I).second)
      Worklist.push_back(I);
  };
  // A write matters once something else needs its variable.
  DenseMap<Instruction *, SmallVector<Instruction *, 4>> Writes;
  for (Instruction &I : instructions(F)) {
    if (AllocaInst *Slot = getWrittenSlot(I))
      Writes[Slot].push_back(&I);
    else if (hasEffect(I))
      Keep(&I);
  }
  while (!Worklist.empty()) {
    Instruction *I = Worklist.pop_back_val();
    for (Value *Operand : I->operand_values())
      Keep(dyn_cast<Instruction>(Operand));
    if (isa<AllocaInst>(I))
      for_each(Writes.lookup(I), Keep);
  }

  for (Instruction &I : instructions(F))
    if (!Live.contains(&I))
      Worklist.push_back(&I);
  for (Instruction *I : reverse(Worklist)) {
    if (I->isUsedByMetadata())
      salvageDebugInfo(*I);
    I->dropAllReferences();
  }
  for (Instruction *I : Worklist)
    I->eraseFromParent();
  return !Worklist.empty();
}
