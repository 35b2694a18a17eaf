#include "DxilValidate/Legality.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/WellFormed.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;

/// The type of the value that \p I makes, holds or points at.
static Type *getHandledType(const Instruction &I) {
  if (const auto *Slot = dyn_cast<AllocaInst>(&I))
    return Slot->getAllocatedType();
  if (const auto *Address = dyn_cast<GetElementPtrInst>(&I))
    return Address->getResultElementType();
  return (isa<StoreInst, ExtractElementInst>(I) ? I.getOperand(0) : &I)
      ->getType();
}

static bool isOddInteger(const Type *T) {
  return T->isIntegerTy() &&
         !is_contained({1U, 16U, 32U, 64U}, T->getIntegerBitWidth());
}

/// What \p I is, if \p Model lacks it.
static StringRef findIllegal(const Instruction &I, ShaderModel Model) {
  if (isa<CallInst>(I))
    return "";
  Type *T = getHandledType(I);
  if (T->isArrayTy() && T->getArrayElementType()->isArrayTy() &&
      isa<AllocaInst>(I))
    return "local array of arrays";
  while (T->isArrayTy())
    T = T->getArrayElementType();
  if (isOddInteger(T) || any_of(I.operand_values(), [](const Value *V) {
        return isOddInteger(V->getType());
      }))
    return "integer of this width";
  if (T->isVectorTy() && !hasVectors(Model))
    return "vectors";
  if (isa<PHINode, SelectInst>(I) && T->isPointerTy() &&
      T->getPointerAddressSpace() == GroupSharedAddressSpace)
    return "choice between groupshared variables";
  if (isa<PHINode, SelectInst>(I) && getObjectName(T).ends_with("Handle"))
    return "choice between different resources";
  return "";
}

static bool isReducible(Function &F) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  ReversePostOrderTraversal<Function *> Order(&F);
  return !containsIrreducibleCFG<BasicBlock *>(Order, Loops);
}

Error dxc::checkLegal(Module &M, StringRef WayOut) {
  Expected<ShaderModel> Model = getModelOrDefault(M, ShaderModel::OfflineMinor);
  if (!Model || Model->isOffline())
    return Model.takeError();
  auto Fail = [&](const Instruction &I, StringRef What) {
    return makeErrorAt(I, Model->getProfile() + " has no " + What +
                              "\nnote: " + WayOut);
  };
  for (Function &F : M) {
    for (const Instruction &I : instructions(F))
      if (StringRef What = findIllegal(I, *Model); !What.empty())
        return Fail(I, What);
    if (F.size() > 2 && !isReducible(F))
      return Fail(F.front().back(), "loop with more than one entry");
  }
  return Error::success();
}
