#include "DxilLinAlg/Flatten.h"
#include "DXIL/Guards.h"
#include "DXIL/ImportedForm.h"
#include "DxilAnalysis/Analyses.h"
#include "DxilPasses/Lower/Inliner.h"
#include "DxilPasses/Optimize/GuardedPasses.h"
#include "Support/Error.h"
#include "dxc/DXIL/Ops.h"
#include "dxc/DXIL/Types.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;

static constexpr uint64_t MaxInlinedInstructions = 2'000'000;

namespace {
struct ChosenFunctions final : CodeSource {
  explicit ChosenFunctions(const FunctionSet &Chosen) : Chosen(Chosen) {
    KeepsNames = true;
  }

  Function *findBody(Function &Callee) override {
    return Chosen.contains(&Callee) ? &Callee : nullptr;
  }

  const FunctionSet &Chosen;
};
} // namespace

Error dxc::inlineFunctions(Module &M, const FunctionSet &Functions,
                           const Roots &Kept) {
  if (Functions.empty())
    return Error::success();
  if (Error E = checkInlinable(M, Functions, MaxInlinedInstructions))
    return E;
  ChosenFunctions Source(Functions);
  SmallVector<Function *, 8> Dead;
  for (Function &F : M) {
    if (Functions.contains(&F) && !Kept.contains(F))
      Dead.push_back(&F);
    else if (!findCallsOf(Functions, F).empty())
      inlineInPlace(F, Source);
  }
  for (Function *F : Dead)
    F->dropAllReferences();
  for (Function *F : Dead)
    F->eraseFromParent();
  return Error::success();
}

void dxc::localizeGlobals(ArrayRef<GlobalVariable *> Variables) {
  convertUsersOfConstantsToInstructions(SmallVector<Constant *, 8>(Variables));
  for (GlobalVariable *Variable : Variables) {
    SmallDenseMap<Function *, Value *> Slots;
    for (Use &U : make_early_inc_range(Variable->uses())) {
      auto *I = dyn_cast<Instruction>(U.getUser());
      if (!I)
        continue;
      Value *&Slot = Slots[I->getFunction()];
      if (!Slot)
        Slot = new AllocaInst(Variable->getValueType(),
                              Variable->getAddressSpace(), "",
                              I->getFunction()->getEntryBlock().begin());
      U = Slot;
    }
    if (Variable->use_empty())
      Variable->eraseFromParent();
  }
}

void dxc::splitAllocas(Function &F, TypeSearch &Wanted) {
  for (Instruction &I : instructions(F))
    if (isa<LoadInst, StoreInst>(I) && I.isVolatile() && Wanted.isIn(I))
      setVolatile(I, false);
  Analyses Managers;
  splitVariables(F, Managers.Functions,
                 [&](const Instruction &I) { return Wanted.isIn(I); });

  // What is left of structs that were passed by value.
  SmallVector<WeakTrackingVH, 8> Unused;
  for (Instruction &I : instructions(F))
    if (isa<ExtractValueInst>(I) && Wanted.isIn(I)) {
      if (Value *Member = FindInsertedValue(
              I.getOperand(0), cast<ExtractValueInst>(I).getIndices()))
        I.replaceAllUsesWith(Member);
      Unused.push_back(&I);
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

void dxc::dropDebugRecords(Function &F, TypeSearch &Wanted) {
  auto IsWanted = [&](Value *V) {
    auto *Slot = dyn_cast_or_null<AllocaInst>(V);
    return Slot ? Wanted.isIn(*Slot) : V && Wanted.count(V->getType());
  };
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Record :
         make_early_inc_range(filterDbgVars(I.getDbgRecordRange())))
      if (any_of(Record.location_ops(), IsWanted))
        Record.eraseFromParent();
}

void dxc::eraseUnusedOps(Module &M) {
  for (Function &F : make_early_inc_range(M))
    if (F.isDeclaration() && F.use_empty() &&
        (isOpFunction(F) || F.isIntrinsic() || isGuardFunction(F)))
      F.eraseFromParent();
}
