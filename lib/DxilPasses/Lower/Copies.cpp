#include "DxilPasses/Lower/Copies.h"

#include "DXIL/ImportedForm.h"
#include "DXIL/TypeAnnotations.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::lower;

static void copyElements(IRBuilderBase &Builder, Type *T, Value *From,
                         Value *To) {
  if (isHlslMatrix(T))
    T = getFlatMatrixType(T);
  if (!T->isAggregateType()) {
    Builder.CreateStore(Builder.CreateLoad(T, From), To);
    return;
  }
  for (unsigned I : seq(countParts(T))) {
    Value *Source = Builder.CreateConstInBoundsGEP2_32(T, From, 0, I);
    Value *Target = Builder.CreateConstInBoundsGEP2_32(T, To, 0, I);
    copyElements(Builder, GetElementPtrInst::getTypeAtIndex(T, I), Source,
                 Target);
  }
}

/// The type of the \p Size bytes at \p Pointer; null if it does not show.
static Type *findCopiedType(Value *Pointer, uint64_t Size, Places &Memory) {
  Type *T = nullptr;
  if (auto *Address = dyn_cast<GEPOperator>(Pointer))
    T = Address->getResultElementType();
  else if (auto *Local = dyn_cast<AllocaInst>(Pointer))
    T = Local->getAllocatedType();
  else if (auto *Global = dyn_cast<GlobalVariable>(Pointer))
    T = Global->getValueType();
  else if (auto *Parameter = dyn_cast<Argument>(Pointer))
    T = getPointee(*Parameter);
  while (T && Memory.getSize(T) > Size && countParts(T))
    T = T->getContainedType(0);
  return T && Memory.getSize(T) == Size ? T : nullptr;
}

void lower::expandCopies(Module &M, Places &Memory) {
  for (Function &F : M) {
    if (!getDxilName(F).starts_with("llvm.memcpy.") || F.arg_size() < 3)
      continue;
    for (User *U : make_early_inc_range(F.users())) {
      auto *Call = cast<CallInst>(U);
      Value *To = Call->getArgOperand(0), *From = Call->getArgOperand(1);
      auto *Size = dyn_cast<ConstantInt>(Call->getArgOperand(2));
      if (!Size || !To->getType()->isPointerTy() ||
          !From->getType()->isPointerTy())
        continue;
      Type *T = findCopiedType(To, Size->getLimitedValue(), Memory);
      if (!T)
        T = findCopiedType(From, Size->getLimitedValue(), Memory);
      if (!T)
        continue;
      IRBuilder<> Builder(Call);
      copyElements(Builder, T, From, To);
      Call->eraseFromParent();
    }
  }
}

static void passCopy(CallInst &Call, Argument &Parameter) {
  Use &Passed = Call.getArgOperandUse(Parameter.getArgNo());
  Type *T = getPointee(Parameter);
  auto *Local = dyn_cast<AllocaInst>(Passed);
  if (!T || isa<Argument>(Passed) || (Local && Local->getAllocatedType() == T))
    return;
  IRBuilder<> Builder(&Call.getFunction()->front().front());
  Value *Copy = Builder.CreateAlloca(T);
  Builder.SetInsertPoint(&Call);
  copyElements(Builder, T, Passed, Copy);
  Builder.SetInsertPoint(Call.getNextNode());
  if (!Parameter.onlyReadsMemory())
    copyElements(Builder, T, Copy, Passed);
  Passed = Copy;
}

void lower::passCopies(Module &M) {
  for (Function &F : M)
    for (Argument &Parameter : F.args())
      if (!F.isDeclaration() &&
          Parameter.getType() == PointerType::getUnqual(M.getContext()))
        for (User *U : F.users())
          if (auto *Call = dyn_cast<CallInst>(U))
            passCopy(*Call, Parameter);
}
