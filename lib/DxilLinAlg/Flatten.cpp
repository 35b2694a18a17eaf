#include "DxilLinAlg/Flatten.h"
#include "DXIL/Guards.h"
#include "DxilAnalysis/Analyses.h"
#include "DxilPasses/Optimize/GuardedPasses.h"
#include "Support/Error.h"
#include "dxc/DXIL/Ops.h"
#include "dxc/DXIL/Types.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;

static constexpr uint64_t MaxInlinedInstructions = 2'000'000;

Error dxc::inlineFunctions(Module &M, const FunctionSet &Functions,
                           const Roots &Kept) {
  if (Functions.empty())
    return Error::success();
  if (Error E = checkInlinable(M, Functions, MaxInlinedInstructions))
    return E;
  // The inliner would turn noalias into intrinsics that DXIL lacks.
  for (Function *F : Functions)
    if (!F->use_empty())
      for (Argument &Parameter : F->args())
        Parameter.removeAttr(Attribute::NoAlias);

  // It also folds what it copies, by LLVM's rules.
  for (Function *F : Functions)
    addGuards(*F);

  // From the top, so that a chain of calls is copied once; and the last call
  // first, so that no long block is split twice.
  SmallVector<Function *, 8> Dead;
  for (Function &F : M) {
    if (Functions.contains(&F) && !Kept.contains(F)) {
      Dead.push_back(&F);
      continue;
    }
    for (auto Calls = findCallsOf(Functions, F); !Calls.empty();) {
      InlineFunctionInfo Info;
      InlineResult Result =
          InlineFunction(*Calls.pop_back_val(), Info, /*MergeAttributes=*/false,
                         /*CalleeAAR=*/nullptr, /*InsertLifetime=*/false);
      if (!Result.isSuccess())
        return makeError("a call in @{0} cannot be inlined: {1}",
                         getShownName(F), Result.getFailureReason());
      for (CallBase *Call : Info.InlinedCallSites)
        if (Functions.contains(Call->getCalledFunction()))
          Calls.push_back(Call);
    }
  }
  for (Function *F : Dead)
    F->dropAllReferences();
  for (Function *F : Dead)
    F->eraseFromParent();
  for_each(M, removeGuards);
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
  for (Instruction &I : instructions(F)) {
    if (!I.isVolatile() || !Wanted.isIn(I))
      continue;
    if (auto *Load = dyn_cast<LoadInst>(&I))
      Load->setVolatile(false);
    else if (auto *Store = dyn_cast<StoreInst>(&I))
      Store->setVolatile(false);
  }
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
