#include "dxc/DXIL/Types.h"
#include "DXIL/StructNames.h"
#include "DxilValidate/Code/CodeRules.h"

#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace dxc;

static bool check(Subject &S, Type *T, bool IsPart, Site Where);

static bool refuse(Subject &S, Rule Broken, Type *T, Site Where) {
  S.Found.add(Broken, Where, "{0}: {1}", describeType(T),
              getRuleInfo(Broken).Meaning);
  return false;
}

static bool checkStruct(Subject &S, StructType *Struct, Site Where) {
  bool IsValid = true;
  if (Struct->hasName() && getUnmarkedName(*Struct).starts_with("dx.")) {
    if (getUnmarkedName(*Struct).starts_with("dx.types."))
      refuse(S, Rule::DxilStructUser, Struct, Where);
    IsValid = refuse(S, Rule::DxilNsReserved, Struct, Where);
  }
  for (auto [I, Field] : enumerate(Struct->elements())) {
    Type *Typed = S.Pointees.getElement(Struct, I);
    IsValid &= check(S, Typed ? Typed : Field, /*IsPart=*/true, Where);
  }
  return IsValid;
}

static bool checkAnew(Subject &S, Type *T, bool IsPart, Site Where) {
  if (isa<TypedPointerType, PointerType>(T)) {
    Type *Pointee = getPointeeOrSelf(T);
    if (IsPart || isa<TypedPointerType>(Pointee))
      return refuse(S, Rule::NoPtrToPtr, T, Where);
    return Pointee == T || check(S, Pointee, IsPart, Where);
  }
  if (T->isArrayTy()) {
    if (!IsPart && T->getArrayElementType()->isArrayTy())
      return refuse(S, Rule::NoMultiDim, T, Where);
    return check(S, stripArrays(T), /*IsPart=*/true, Where);
  }
  if (isObjectType(T))
    return isMatrixType(T) || T == getHandleType(T->getContext()) ||
           getObjectName(T) == "dx.types.HitObject" ||
           refuse(S, Rule::DxilNsReserved, T, Where);
  if (auto *Struct = dyn_cast<StructType>(T))
    return checkStruct(S, Struct, Where);
  if (T->isIntegerTy())
    return is_contained({1U, 8U, 16U, 32U, 64U}, T->getIntegerBitWidth()) ||
           refuse(S, Rule::IntWidth, T, Where);
  if (T->isHalfTy() || T->isDoubleTy() || S.isLibrary())
    return true;
  if (auto *Vector = dyn_cast<FixedVectorType>(T))
    return (S.hasModel(9) && Vector->getNumElements() > 1) ||
           refuse(S, Rule::NoVector, T, Where);
  return refuse(S, Rule::UnknownType, T, Where);
}

static bool check(Subject &S, Type *T, bool IsPart, Site Where) {
  if (T->isFloatTy() || T->isIntegerTy(32) || T->isIntegerTy(1))
    return true;
  if (auto Known = S.Types.find({T, IsPart}); Known != S.Types.end())
    return Known->second;
  bool IsValid = checkAnew(S, T, IsPart, Where);
  return S.Types[{T, IsPart}] = IsValid;
}

bool dxc::checkType(Subject &S, Type *T, Site Where) {
  return check(S, T, /*IsPart=*/false, Where);
}
