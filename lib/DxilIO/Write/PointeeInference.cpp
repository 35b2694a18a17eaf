#include "DxilIO/Write/PointeeInference.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/Layout.h"
#include "DxilIO/Read/Limits.h"
#include "DxilIO/Read/Traces.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legacy;

/// A pointer to \p Pointee in the address space of \p Like.
static Type *pointerTo(Type *Pointee, const Value *Like) {
  if (!Pointee || !Like->getType()->isPointerTy())
    return nullptr;
  return TypedPointerType::get(Pointee,
                               Like->getType()->getPointerAddressSpace());
}

static Type *getPointee(Type *Pointer) {
  auto *Typed = dyn_cast_or_null<TypedPointerType>(Pointer);
  return Typed ? Typed->getElementType() : nullptr;
}

Type *PointeeInference::getElement(Type *Aggregate, uint64_t Index) {
  if (isa_and_nonnull<ArrayType, FixedVectorType>(Aggregate))
    return Aggregate->getContainedType(0);
  auto *Struct = dyn_cast_or_null<StructType>(Aggregate);
  if (!Struct || Index >= Struct->getNumElements())
    return nullptr;
  Type *Field = Struct->getElementType(Index);
  if (Struct->isLiteral() || !hasPointer(Field))
    return Field;
  auto *Found = Fields.find(Struct);
  return Found == Fields.end() ? nullptr : Found->second[Index];
}

Type *PointeeInference::getType(const Value *V) {
  if (!hasPointer(V->getType()))
    return V->getType();
  if (Type *T = Known.lookup(V))
    return T;
  if (InProgress.size() > MaxNesting || !InProgress.insert(V).second)
    return nullptr;
  Type *T = infer(V);
  if (!T && isa<Instruction>(V))
    T = inferFromUsers(V);
  InProgress.erase(V);
  return Known[V] = T;
}

Type *PointeeInference::getValueType(const GlobalObject &Global) {
  if (auto [Slot, IsNew] = ValueTypes.try_emplace(&Global); !IsNew)
    return Slot->second;
  Type *T = getTypedType(Global);
  if (!T && isa<Function>(Global))
    T = inferSignature(cast<Function>(Global));
  else if (!T && Global.getValueType()->isPointerTy())
    T = inferContents(Global);
  return ValueTypes[&Global] = T;
}

Type *PointeeInference::inferSignature(const Function &F) {
  const auto *Call =
      dyn_cast_or_null<CallInst>(F.use_empty() ? nullptr : F.user_back());
  if (Call && Call->getCalledFunction() != &F)
    Call = nullptr;
  SmallVector<Type *, 8> Parameters;
  for (const Argument &A : F.args()) {
    Type *T = hasPointer(A.getType()) ? inferFromUsers(&A) : A.getType();
    if (!T && Call) {
      T = getPointee(getType(Call->getArgOperand(A.getArgNo())));
      // An op takes a pointer to the elements of an array.
      while (isa_and_nonnull<ArrayType>(T) && isOpFunction(F))
        T = T->getArrayElementType();
      T = pointerTo(T, &A);
    }
    if (!Parameters.emplace_back(T))
      return nullptr;
  }
  Type *Result = F.getReturnType();
  if (hasPointer(Result))
    Result = Call ? inferFromUsers(Call) : nullptr;
  return Result ? FunctionType::get(Result, Parameters, false) : nullptr;
}

/// The type of the pointer that \p Slot holds.
Type *PointeeInference::inferContents(const Value &Slot) {
  for (const User *U : Slot.users()) {
    const auto *Store = dyn_cast<StoreInst>(U);
    Type *T = nullptr;
    if (Store && Store->getPointerOperand() == &Slot)
      T = getType(Store->getValueOperand());
    else if (isa<LoadInst>(U))
      T = inferFromUsers(U);
    if (isa_and_nonnull<TypedPointerType>(T))
      return T;
  }
  return nullptr;
}

/// The typed form of \p Opaque, which is accessed through \p Pointer.
Type *PointeeInference::getAccessedType(const Value *Pointer, Type *Opaque) {
  if (!hasPointer(Opaque))
    return Opaque;
  // The pointer may be to an aggregate that starts with what is accessed.
  Type *T = getPointee(getType(Pointer));
  while (T && toOpaqueType(T) != Opaque)
    T = getElement(T, 0);
  return T;
}

Type *PointeeInference::inferAddress(const GEPOperator &Address) {
  Type *T = getAccessedType(Address.getPointerOperand(),
                            Address.getSourceElementType());
  for (unsigned I = 2; I < Address.getNumOperands(); ++I) {
    const auto *Index = dyn_cast<ConstantInt>(Address.getOperand(I));
    T = getElement(T, Index ? Index->getLimitedValue() : 0);
  }
  return pointerTo(T, &Address);
}

Type *PointeeInference::infer(const Value *V) {
  if (const auto *Global = dyn_cast<GlobalObject>(V))
    return pointerTo(getValueType(*Global), V);
  if (const auto *A = dyn_cast<Argument>(V)) {
    Type *Signature = getValueType(*A->getParent());
    return Signature ? Signature->getFunctionParamType(A->getArgNo()) : nullptr;
  }
  const auto *Op = dyn_cast<Operator>(V);
  switch (Op ? Op->getOpcode() : 0) {
  case Instruction::Alloca: {
    Type *T = cast<AllocaInst>(V)->getAllocatedType();
    // In a slot that nothing uses, any pointee will do.
    if (T->isPointerTy() && V->use_empty())
      T = TypedPointerType::get(Type::getInt32Ty(V->getContext()),
                                T->getPointerAddressSpace());
    else if (hasPointer(T))
      T = T->isPointerTy() ? inferContents(*V) : nullptr;
    return pointerTo(T, V);
  }
  case Instruction::GetElementPtr:
    return inferAddress(cast<GEPOperator>(*V));
  case Instruction::BitCast:
    if (const auto *Cast = dyn_cast<Instruction>(V))
      if (Type *Pointee = findUnusedCast(*Cast))
        return pointerTo(Pointee, V);
    // What is left of the cast that a lifetime marker took.
    if (V->use_empty() && isa<AllocaInst>(Op->getOperand(0)))
      return pointerTo(Type::getInt8Ty(V->getContext()), V);

    if (Type *T = inferFromUsers(V))
      return T;
    [[fallthrough]];
  case Instruction::AddrSpaceCast:
    return pointerTo(getPointee(getType(Op->getOperand(0))), V);
  case Instruction::Load:
    return getAccessedType(Op->getOperand(0), V->getType());
  case Instruction::ExtractValue: {
    Type *T = getType(Op->getOperand(0));
    for (unsigned Index : cast<ExtractValueInst>(V)->indices())
      T = getElement(T, Index);
    return T;
  }
  case Instruction::Call: {
    const Function *Callee = cast<CallInst>(V)->getCalledFunction();
    Type *Signature = Callee ? getValueType(*Callee) : nullptr;
    return Signature ? cast<FunctionType>(Signature)->getReturnType() : nullptr;
  }
  case Instruction::PHI:
  case Instruction::Select:
    // A constant's own type may be an array's where an element's was meant.
    if (Type *T = inferFromUsers(V))
      return T;
    for (const Value *Choice : Op->operand_values())
      if (Choice->getType() == V->getType())
        if (Type *T = getType(Choice))
          return T;
    return nullptr;
  default:
    return nullptr;
  }
}

Type *PointeeInference::inferFromUsers(const Value *V) {
  // The last use in the list is the first that was made.
  Type *Found = nullptr;
  for (const Use &Operand : V->uses())
    if (!isa<PHINode, SelectInst>(Operand.getUser()))
      if (Type *T = getNeededType(Operand))
        Found = T;
  return Found;
}

/// LLVM folds the constant address of a first element into that of its
/// variable, and a cast must keep the size of the pointee.
Type *PointeeInference::findCastSource(const Instruction &Cast) {
  const Value *Source = Cast.getOperand(0);
  Type *To = getPointee(getType(&Cast)), *From = getPointee(getType(Source));
  DxilLayout Layout(Cast.getDataLayout());
  for (; To && From; From = getElement(From, 0))
    if (Layout.getSize(toOpaqueType(From)) == Layout.getSize(toOpaqueType(To)))
      return pointerTo(From, Source);
  return nullptr;
}

Type *PointeeInference::getNeededType(const Use &Operand) {
  const Value *V = Operand.get();
  const auto *Op = dyn_cast<Operator>(Operand.getUser());
  switch (Op ? Op->getOpcode() : 0) {
  case Instruction::Load:
    return pointerTo(getType(Op), V);
  case Instruction::Store: {
    const Value *Stored = Op->getOperand(0);
    Type *T = getAccessedType(Op->getOperand(1), Stored->getType());
    if (Operand.getOperandNo() == 0)
      return T;
    return pointerTo(T ? T : getType(Stored), V);
  }
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg:
    return pointerTo(getType(Op->getOperand(1)), V);
  case Instruction::GetElementPtr:
    return pointerTo(
        getAccessedType(V, cast<GEPOperator>(Op)->getSourceElementType()), V);
  case Instruction::Call:
  case Instruction::Ret: {
    if (isa<LifetimeIntrinsic>(Op))
      return pointerTo(Type::getInt8Ty(V->getContext()), V);
    const auto *Call = dyn_cast<CallInst>(Op);
    const Function *F =
        Call ? Call->getCalledFunction() : cast<Instruction>(Op)->getFunction();
    Type *Signature = F && V != F ? getValueType(*F) : nullptr;
    if (!Signature)
      return nullptr;
    return Signature->getContainedType(Call ? Operand.getOperandNo() + 1 : 0);
  }
  case Instruction::BitCast:
    return isa<Constant>(V) && isa<Instruction>(Op)
               ? findCastSource(*cast<Instruction>(Op))
               : nullptr;
  case Instruction::ICmp:
    return getType(Op->getOperand(isa<ConstantData>(Op->getOperand(0))));
  case Instruction::InsertValue: {
    Type *T = getType(Op);
    if (Operand.getOperandNo() == 1)
      for (unsigned Index : cast<InsertValueInst>(Op)->indices())
        T = getElement(T, Index);
    return T;
  }
  case Instruction::PHI:
  case Instruction::Select:
    return getType(Op);
  default:
    return nullptr;
  }
}
