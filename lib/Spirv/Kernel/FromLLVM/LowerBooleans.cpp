// In LLVM's memory a boolean is a byte, and a vector of them has a bit for
// each. In SPIR-V's they have no size, so they are kept there as integers.
#include "Spirv/Kernel/FromLLVM/Lowering.h"

using namespace llvm;

namespace dxc::bridge {

/// The most members of one value that are converted.
constexpr uint64_t MaxConvertedMembers = 1 << 16;

static uint64_t countMembers(Type *T) {
  return T->isArrayTy() ? T->getArrayNumElements() : T->getStructNumElements();
}

Type *StoredTypes::get(Type *T, unsigned Depth) {
  if (T->isIntOrIntVectorTy(1)) {
    auto *Vector = dyn_cast<FixedVectorType>(T);
    // Any other vector is refused for its length.
    if (T->isVectorTy() &&
        !(Vector && isVectorLength(Vector->getNumElements())))
      return T;
    return Type::getIntNTy(T->getContext(),
                           storageBits(Vector ? Vector->getNumElements() : 1));
  }
  if (!T->isAggregateType() || Depth > MaxNesting)
    return T;
  if (Type *Found = Known.lookup(T))
    return Found;
  auto Members = map_to_vector(
      T->subtypes(), [&](Type *Member) { return get(Member, Depth + 1); });
  if (equal(Members, T->subtypes()))
    return Known[T] = T;
  if (auto *Struct = dyn_cast<StructType>(T))
    return Known[T] =
               StructType::get(T->getContext(), Members, Struct->isPacked());
  return Known[T] = ArrayType::get(Members[0], countMembers(T));
}

Constant *StoredTypes::get(Constant *C) {
  Type *T = get(C->getType());
  if (T == C->getType())
    return C;
  if (C->isNullValue() || isa<UndefValue>(C))
    return Constant::getNullValue(T);
  if (T->isIntegerTy()) {
    auto *Vector = dyn_cast<FixedVectorType>(C->getType());
    uint64_t Bits = 0;
    for (unsigned Lane : seq(Vector ? Vector->getNumElements() : 1)) {
      Constant *Bit = Vector ? C->getAggregateElement(Lane) : C;
      if (!Bit || isa<ConstantExpr>(Bit))
        return nullptr;
      Bits |= uint64_t(Bit->isOneValue()) << Lane;
    }
    return ConstantInt::get(T, Bits);
  }
  SmallVector<Constant *> Members;
  for (unsigned Index = 0; Index != countMembers(T); ++Index)
    if (!Members.emplace_back(get(C->getAggregateElement(Index))))
      return nullptr;
  return T->isArrayTy() ? ConstantArray::get(cast<ArrayType>(T), Members)
                        : ConstantStruct::get(cast<StructType>(T), Members);
}

/// To or from the stored type. \p Room counts the members down.
static Value *convert(Rewriter &R, Value *V, Type *To, uint64_t &Room) {
  Type *From = V->getType();
  if (From == To)
    return V;
  if (!To->isAggregateType()) {
    Type *Booleans = To->isIntOrIntVectorTy(1) ? To : From;
    Type *Bits = R.getIntNTy(Booleans->getPrimitiveSizeInBits());
    return Booleans == To ? R.CreateBitCast(R.CreateTrunc(V, Bits), To)
                          : R.CreateZExt(R.CreateBitCast(V, Bits), To);
  }
  Value *Result = PoisonValue::get(To);
  if (countMembers(To) > Room) {
    R.refuse("moving more than " + Twine(MaxConvertedMembers) +
             " booleans at once");
    Room = 0;
    return Result;
  }
  Room -= countMembers(To);
  for (unsigned Index = 0; Index != countMembers(To); ++Index)
    Result = R.CreateInsertValue(
        Result,
        convert(R, R.CreateExtractValue(V, Index),
                ExtractValueInst::getIndexedType(To, Index), Room),
        Index);
  return Result;
}

Value *lowerBooleanMemory(Rewriter &R, Instruction &I) {
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
    Type *Stored = R.Stored.get(GEP->getSourceElementType());
    if (Stored != GEP->getSourceElementType() &&
        !GetElementPtrInst::getIndexedType(
            Stored, to_vector_of<Value *>(GEP->indices())))
      R.refuse("the address of a lane in a vector of booleans");
    return nullptr;
  }
  if (!isa<LoadInst, StoreInst>(I))
    return nullptr;
  Type *T = getLoadStoreType(&I), *Stored = R.Stored.get(T);
  if (Stored == T)
    return nullptr;
  Value *Pointer = getLoadStorePointerOperand(&I);
  Align Alignment = getLoadStoreAlignment(&I);
  uint64_t Room = MaxConvertedMembers;
  if (isa<LoadInst>(I))
    return convert(
        R, R.CreateAlignedLoad(Stored, Pointer, Alignment, I.isVolatile()), T,
        Room);
  auto *Fixed = dyn_cast<Constant>(I.getOperand(0));
  Value *Contents =
      Fixed ? R.Stored.get(Fixed) : convert(R, I.getOperand(0), Stored, Room);
  if (!Contents)
    return R.refuse("storing this constant");
  return R.CreateAlignedStore(Contents, Pointer, Alignment, I.isVolatile());
}

} // namespace dxc::bridge
