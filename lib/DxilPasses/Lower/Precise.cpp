// DXC spreads `precise` back to all that a value is computed from, but in a
// library that ends at each call.
#include "DXIL/ImportedForm.h"
#include "DxilAnalysis/Callers.h"
#include "DxilAnalysis/Precision.h"
#include "DxilPasses/Lower/Passes.h"
#include "DxilPasses/Lower/Steps.h"
#include "dxc/DXIL/Ops.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;

/// DXIL has no precise op of minimum precision.
static bool takesMinimumPrecision(const Instruction &I,
                                  const DataLayout &Layout) {
  return getOpInfo(&I) && any_of(I.operand_values(), [&](const Value *V) {
           Type *T = V->getType();
           return (T->isHalfTy() || T->isIntegerTy(16)) &&
                  Layout.getTypeAllocSize(T) > 2;
         });
}

void lower::makePrecise(Instruction &I, const DataLayout &Layout) {
  if (takesMinimumPrecision(I, Layout))
    return;
  if (auto *Call = dyn_cast<CallInst>(&I))
    Call->addFnAttr(Attribute::get(I.getContext(), PreciseAttribute));
  if (isa<FPMathOperator>(I))
    I.copyFastMathFlags(FastMathFlags());
}

/// Adds all that is computed from \p Values, through local variables too if
/// \p ThroughMemory.
static void addDependents(SetVector<Value *> &Values, bool ThroughMemory) {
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

static bool givesOtherThanFloat(const CallInst &Call) {
  Type *Result = Call.getType();
  return hasPointer(Call.getFunctionType()) ||
         !(Result->isVoidTy() || Result->isFPOrFPVectorTy());
}

void lower::inferPrecision(Function &F) {
  if (none_of(instructions(F), isPrecise))
    return;
  SetVector<Value *> Precise, Fast, FromFastOperator;
  for (Instruction &I : instructions(F))
    if (hasPrecision(I) && !isPrecise(I)) {
      Fast.insert(&I);
      if (I.isBinaryOp())
        FromFastOperator.insert(&I);
    }
  addDependents(Fast, /*ThroughMemory=*/false);
  addDependents(FromFastOperator, /*ThroughMemory=*/false);

  // DXC loses `fast` where it moves math past a shuffle or a select. With a
  // fast operand, that math was not precise. It gets a flag that DXIL does not
  // have, and so is written as it was but makes nothing else precise. For a
  // scalar only an operator is proof, as a call's mark is metadata, which a
  // pass may drop.
  for (Instruction &I : instructions(F))
    if (I.isBinaryOp() && isPrecise(I) &&
        (I.getType()->isVectorTy() ? Fast : FromFastOperator).contains(&I))
      I.setHasAllowContract(true);
    else if (isPrecise(I))
      Precise.insert(&I);
  addDependents(Precise, /*ThroughMemory=*/true);

  // DXC marks a call only if it returns a float or a vector. Of any other that
  // a precise value depends on, all that shows is that its arguments were made
  // precise, or that it chooses between precise values.
  SetVector<Value *> Suspects;
  for (Value *V : Precise)
    if (!Fast.contains(V) && isUserCall(*cast<Instruction>(V)))
      Suspects.insert(V);
    else if (!Fast.contains(V) && isa<SelectInst>(V))
      Suspects.insert(cast<SelectInst>(V)->getCondition());
  for (size_t Next = 0; Next != Suspects.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Suspects[Next]);
    if (I && isUserCall(*I) && givesOtherThanFloat(*cast<CallInst>(I)))
      makePrecise(*I, F.getDataLayout());
    else if (isa_and_nonnull<CmpInst, BinaryOperator, CastInst,
                             ExtractElementInst>(I))
      Suspects.insert_range(I->operand_values());
  }
}

PreservedAnalyses PropagatePrecisePass::run(Module &M,
                                            ModuleAnalysisManager &Analyses) {
  bool Changed = false;
  for (Instruction *I : getPreciseInputs(M, Analyses))
    if (hasPrecision(*I) && !isPrecise(*I)) {
      lower::makePrecise(*I, M.getDataLayout());
      Changed = true;
    }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
