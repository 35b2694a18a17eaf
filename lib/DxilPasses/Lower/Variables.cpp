// Chooses the variables that must be split for a target, and turns the local
// scalars that result into values.
#include "DxilPasses/Lower/Copies.h"
#include "DxilPasses/Lower/OlderModels.h"
#include "DxilPasses/Lower/SplitVariable.h"
#include "DxilPasses/Optimize/Promote.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::lower;

/// Drops lifetime markers, which older models lack, and casts, which the writer
/// makes again where they are needed.
static void dropMarkersAndCasts(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (isa<BitCastInst>(I) && I.getType()->isPointerTy())
      I.replaceAllUsesWith(I.getOperand(0));
    else if (!I.isLifetimeStartOrEnd())
      continue;
    I.eraseFromParent();
  }
}

static SmallVector<AllocaInst *, 32> getLocals(Function &F) {
  SmallVector<AllocaInst *, 32> Locals;
  for (Instruction &I : F.front())
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && !Local->isArrayAllocation())
      Locals.push_back(Local);
  return Locals;
}

/// Whether \p Variable is one element or an array of them, and each access is
/// of one element, as it stands.
static bool isFlat(Value &Variable, Type *Whole, bool KeepVectors) {
  Type *Element = Whole->isArrayTy() ? Whole->getArrayElementType() : Whole;
  if (Element->isAggregateType())
    return false;
  // LLVM packs the lanes of a vector of booleans into bits.
  bool MayStayVector = KeepVectors && countParts(Element) != 1 &&
                       !Element->isIntOrIntVectorTy(1);
  if (Element->isVectorTy() && !MayStayVector)
    return false;

  SmallVector<Value *, 8> Pointers = {&Variable};
  while (!Pointers.empty())
    for (User *U : Pointers.pop_back_val()->users()) {
      if (isa<AddrSpaceCastOperator>(U) ||
          (isa<LoadInst, StoreInst>(U) && getLoadStoreType(U) != Element))
        return false;
      auto *Address = dyn_cast<GEPOperator>(U);
      if (!Address)
        continue;
      Type *Source = Address->getSourceElementType();
      if (Source != Whole && !Source->isIntegerTy(8))
        return false;
      Pointers.push_back(U);
    }
  return true;
}

void lower::flattenVariables(Module &M, ShaderModel Target) {
  bool KeepVectors = Target.Minor >= 9;
  Places Memory(M.getDataLayout());
  for (Function &F : M)
    dropMarkersAndCasts(F);
  expandCopies(M, Memory);
  if (!Target.isLibrary())
    passCopies(M);

  auto Flatten = [&](Value &Variable, Type *T) {
    if (!splitVariable(Variable, T, Memory, KeepVectors) && T->isStructTy() &&
        !Target.isLibrary())
      accessAsDeclared(Variable, T, Memory);
  };
  for (CallInst *Payload : findCalls(M, OpCode::GetMeshPayload))
    if (Type *T = getMeshPayloadType(*Payload))
      accessAsDeclared(*Payload, T, Memory);

  for (GlobalVariable *Variable : to_vector(make_pointer_range(M.globals()))) {
    Type *T = Variable->getValueType();
    bool IsOurs = Variable->hasLocalLinkage() ||
                  (Variable->getAddressSpace() && !Target.isOffline());
    if (!IsOurs || isFlat(*Variable, T, KeepVectors))
      continue;
    convertUsersOfConstantsToInstructions(Variable);
    Flatten(*Variable, T);
  }

  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    for (AllocaInst *Local : getLocals(F)) {
      Type *T = Local->getAllocatedType();
      if (!isPlainScalar(*Local) && !isFlat(*Local, T, KeepVectors))
        Flatten(*Local, T);
    }
    promoteVariables(F, Promoted::Scalars);
  }
}
