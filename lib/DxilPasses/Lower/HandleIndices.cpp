#include "DxilPasses/Lower/HandleIndices.h"

#include "DXIL/ImportedForm.h"

#include "dxc/DXIL/OpCall.h"
#include "dxc/DXIL/Types.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::lower;

static uint64_t countElements(Type *T) {
  uint64_t Count = 1;
  for (; T->isArrayTy(); T = T->getArrayElementType())
    Count *= T->getArrayNumElements();
  return Count;
}

void lower::moveAfter(IRBuilderBase &Builder, Value *V) {
  if (auto *I = dyn_cast<Instruction>(V)) {
    Builder.SetInsertPoint(*I->getInsertionPointAfterDef());
    Builder.SetCurrentDebugLocation(I->getDebugLoc());
  }
}

Value *HandleIndices::getElementIndex(GEPOperator &Address) {
  Value *Index = get(Address.getPointerOperand());
  moveAfter(Builder, &Address);
  Value *Zero = Builder.getInt32(0);
  Type *T = Address.getSourceElementType();
  for (Value *Term : Address.indices()) {
    if (Value *Marked = getNonUniformIndex(Term))
      Term = Marked;
    Term = Builder.CreateSExtOrTrunc(Term, Zero->getType());
    // LLVM folds a constant address to a count of bytes.
    if (T->isIntegerTy(8))
      Term = Builder.CreateUDiv(
          Term, Builder.getInt32(M.getDataLayout().getTypeAllocSize(
                    getHandleType(M.getContext()))));
    else if (countElements(T) != 1)
      Term = Builder.CreateMul(Term, Builder.getInt32(countElements(T)));
    Index = Index == Zero ? Term : Builder.CreateAdd(Index, Term);
    if (T->isArrayTy())
      T = T->getArrayElementType();
  }
  return Index;
}

/// An array of indices in place of one of handles.
Value *HandleIndices::getShadow(Value *Storage) {
  Value *&Shadow = Shadows[Storage];
  if (Shadow)
    return Shadow;
  auto Stores = findStores(*Storage);
  assert(Stores && "tracing has followed this variable");
  append_range(Unfinished, *Stores);
  auto *Local = dyn_cast<AllocaInst>(Storage);
  Type *T = ArrayType::get(
      Builder.getInt32Ty(),
      countElements(Local ? Local->getAllocatedType()
                          : cast<GlobalVariable>(Storage)->getValueType()));
  if (Local)
    return Shadow = new AllocaInst(T, 0, "", Local->getIterator());
  return Shadow = new GlobalVariable(
             M, T, /*isConstant=*/false, GlobalValue::InternalLinkage,
             UndefValue::get(T), Storage->getName() + ".index");
}

/// Leaves the builder at \p Access.
Value *HandleIndices::getShadowAddress(Value *Access) {
  Value *Pointer = getLoadStorePointerOperand(Access);
  Value *Shadow = getShadow(getUnderlyingObject(Pointer));
  Value *Index = get(Pointer);
  auto *Local = dyn_cast<AllocaInst>(Shadow);
  Builder.SetInsertPoint(cast<Instruction>(Access));
  return Builder.CreateGEP(Local ? Local->getAllocatedType()
                                 : cast<GlobalVariable>(Shadow)->getValueType(),
                           Shadow, {Builder.getInt32(0), Index});
}

Value *HandleIndices::get(Value *V) {
  V = stripForwarding(V);
  if (Value *Known = Indices.lookup(V))
    return Known;
  Value *Zero = Builder.getInt32(0), *Index = Zero;
  if (auto *Address = dyn_cast<GEPOperator>(V)) {
    Index = getElementIndex(*Address);
  } else if (isOp(V, OpCode::CreateHandleFromHeap)) {
    Index = OpCall(*V).index();
  } else if (Tracer.getHoldingVariable(V)) {
    Value *Shadow = getShadowAddress(V);
    Index = Builder.CreateLoad(Zero->getType(), Shadow);
  } else if (isa<LoadInst>(V)) {
    Index = get(getPointerOperand(V));
  } else if (isa<PHINode, SelectInst>(V)) {
    Instruction *Choice = cast<Instruction>(V)->clone();
    Choice->mutateType(Zero->getType());
    Choice->insertBefore(cast<Instruction>(V)->getIterator());
    Unfinished.push_back(Choice);
    Index = Choice;
  }
  return Indices[V] = Index;
}

void HandleIndices::finish() {
  while (!Unfinished.empty()) {
    Instruction *I = Unfinished.pop_back_val();
    if (isa<StoreInst>(I)) {
      Value *Index = get(I->getOperand(0));
      Builder.CreateStore(Index, getShadowAddress(I));
      continue;
    }
    for (Use &Choice : drop_begin(I->operands(), isa<SelectInst>(I)))
      Choice = get(Choice);
  }
}
