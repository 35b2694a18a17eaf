#include "DxilIO/Read/ValueTable.h"
#include "DXIL/ImportedForm.h"
#include "DxilIO/Legacy/Encoding.h"
#include "DxilIO/Read/Limits.h"
#include "DxilIO/Read/Traces.h"
#include "dxc/DXIL/Types.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace llvm::bitc;
using namespace dxc;
using namespace dxc::legacy;

Type *legacy::getIndexedType(Type *Source, ArrayRef<Value *> Indices) {
  if (!all_of(Indices, [](Value *V) { return V->getType()->isIntegerTy(); }))
    return nullptr;
  return GetElementPtrInst::getIndexedType(Source, Indices);
}

bool ValueTable::add(Value *V) {
  if (Value *Placeholder = Placeholders.lookup(size())) {
    if (Placeholder->getType() != V->getType())
      return Stream.fail("a value was used with another type than it has");
    Placeholders.erase(size());
    Placeholder->replaceAllUsesWith(V);
    Placeholder->deleteValue();
  }
  Values.push_back(V);
  return true;
}

Value *ValueTable::get(uint64_t Id, Type *Expected) {
  if (!Expected || !Expected->isFirstClassType() || Expected->isLabelTy() ||
      Expected->isMetadataTy() || Id > size() + Stream.getSizeInBits())
    return nullptr;
  Value *&Slot = Id < size() ? Values[Id] : Placeholders[Id];
  if (!Slot)
    Slot = new Argument(Expected);
  if (Slot->getType() != Expected)
    return Stream.fail("an operand has the wrong type");
  return Slot;
}

void ValueTable::dropPlaceholders() {
  for (Value *Placeholder : make_second_range(Placeholders)) {
    Placeholder->replaceAllUsesWith(PoisonValue::get(Placeholder->getType()));
    Placeholder->deleteValue();
  }
  Placeholders.clear();
}

bool ValueTable::endFunction(size_t First) {
  Values.resize(First);
  if (Placeholders.empty())
    return true;
  dropPlaceholders();
  return Stream.fail("a value is used and never defined");
}

bool ValueTable::readConstants() {
  Pending.clear();
  PendingFields.clear();
  Type *Current = nullptr;
  if (!Placeholders.empty() ||
      !Stream.readBlock(CONSTANTS_BLOCK_ID, [&](Record &R) {
        if (R.Code == CST_CODE_SETTYPE) {
          Current = Types.getTyped(R.next());
          return Current != nullptr;
        }
        Pending.push_back(
            {Current, R.Code, PendingFields.size(), R.Fields.size()});
        append_range(PendingFields, R.Fields);
        return true;
      }))
    return false;

  size_t First = size();
  Values.resize(First + Pending.size());
  for (size_t Id = First; Id < size(); ++Id)
    if (!getConstant(Id, nullptr, 0)) {
      Values.resize(First);
      return Stream.fail("constant " + Twine(Id) + " is malformed");
    }
  return true;
}

Constant *ValueTable::getConstant(uint64_t Id, Type *Expected, unsigned Depth) {
  if (Id >= size())
    return nullptr;
  size_t First = size() - Pending.size();
  PendingConstant *Own = Id >= First ? &Pending[Id - First] : nullptr;
  if (Depth + (Own ? Own->Depth : 0) > MaxNesting)
    return Stream.fail("a constant is nested more than " + Twine(MaxNesting) +
                       " deep");
  if (!Values[Id]) {
    unsigned Outer = std::exchange(Deepest, 0);
    Values[Id] = build(*Own, Depth + 1);
    Own->Depth = std::exchange(Deepest, Outer);
  }
  Deepest = std::max(Deepest, Own ? Own->Depth + 1 : 1);
  auto *C = dyn_cast_or_null<Constant>(Values[Id]);
  return C && (!Expected || C->getType() == Expected) ? C : nullptr;
}

static Constant *makeScalar(Type *T, uint64_t Bits) {
  if (!T->isIntegerTy() && !T->isFloatingPointTy())
    return nullptr;
  APInt Value = APInt(64, Bits).sextOrTrunc(T->getScalarSizeInBits());
  if (T->isIntegerTy())
    return ConstantInt::get(T, Value);
  return ConstantFP::get(T, APFloat(T->getFltSemantics(), Value));
}

/// The type of element \p Index if \p T is an aggregate of \p Count.
static Type *getElementType(Type *T, uint64_t Index, uint64_t Count) {
  if (auto *Struct = dyn_cast<StructType>(T))
    return Struct->getNumElements() == Count ? Struct->getElementType(Index)
                                             : nullptr;
  if (auto *Array = dyn_cast<ArrayType>(T))
    return Array->getNumElements() == Count ? Array->getElementType() : nullptr;
  auto *Vector = dyn_cast<FixedVectorType>(T);
  return Vector && Vector->getNumElements() == Count ? Vector->getElementType()
                                                     : nullptr;
}

static Constant *
makeAggregate(Type *T, size_t Count,
              function_ref<Constant *(size_t, Type *)> MakeElement) {
  SmallVector<Constant *, 16> Elements;
  for (size_t Index = 0; Index < Count; ++Index) {
    Type *Element = getElementType(T, Index, Count);
    if (!Element || !Elements.emplace_back(MakeElement(Index, Element)))
      return nullptr;
  }
  if (Elements.empty())
    return nullptr;
  if (auto *Struct = dyn_cast<StructType>(T))
    return ConstantStruct::get(Struct, Elements);
  if (auto *Array = dyn_cast<ArrayType>(T))
    return ConstantArray::get(Array, Elements);
  return ConstantVector::get(Elements);
}

Constant *ValueTable::buildAggregate(Type *T, ArrayRef<uint64_t> Ids,
                                     unsigned Depth) {
  return makeAggregate(T, Ids.size(), [&](size_t Index, Type *Element) {
    return getConstant(Ids[Index], Element, Depth);
  });
}

Constant *ValueTable::buildAddress(ArrayRef<uint64_t> Fields, bool InBounds,
                                   unsigned Depth) {
  // The source type, then a type and a value for the base and each index.
  if (Fields.size() < 3 || Fields.size() % 2 == 0)
    return nullptr;
  Type *Source = Types.getSized(Fields[0]);
  SmallVector<Value *, 4> Operands;
  for (size_t I = 2; I < Fields.size(); I += 2)
    if (!Operands.emplace_back(getConstant(Fields[I], nullptr, Depth)))
      return nullptr;
  ArrayRef<Value *> Indices = ArrayRef(Operands).drop_front();
  if (!Source || !Operands[0]->getType()->isPointerTy() ||
      !getIndexedType(Source, Indices))
    return nullptr;
  auto *Base =
      dyn_cast<GlobalValue>(Operands[0]->stripInBoundsConstantOffsets());
  if (Base && any_of(Indices, IsaPred<UndefValue>))
    Base->getParent()->getOrInsertNamedMetadata(UndefinedIndexMetadata);
  return ConstantExpr::getGetElementPtr(
      Source, cast<Constant>(Operands[0]), Indices,
      InBounds ? GEPNoWrapFlags::inBounds() : GEPNoWrapFlags::none());
}

/// LLVM 3.7 has no poison.
static Constant *ifDefined(Constant *Folded) {
  return isa_and_nonnull<PoisonValue>(Folded) ? nullptr : Folded;
}

Constant *ValueTable::build(const PendingConstant &C, unsigned Depth) {
  // The type is i32 until a record sets it.
  Type *T = C.Typed ? toOpaqueType(C.Typed) : Types.getInt32();
  ArrayRef<uint64_t> Fields = ArrayRef(PendingFields).slice(C.Begin, C.Size);
  if (!T->isSized())
    return nullptr;
  switch (C.Code) {
  case CST_CODE_NULL:
    return Constant::getNullValue(T);
  case CST_CODE_UNDEF:
    return UndefValue::get(T);
  case CST_CODE_INTEGER:
    return Fields.empty() ? nullptr : makeScalar(T, decodeSigned(Fields[0]));
  case CST_CODE_WIDE_INTEGER:
    if (Fields.empty() || !T->isIntegerTy())
      return nullptr;
    return ConstantInt::get(
        T, APInt(T->getIntegerBitWidth(),
                 to_vector_of<uint64_t>(map_range(Fields, decodeSigned))));
  case CST_CODE_FLOAT:
    return Fields.empty() ? nullptr : makeScalar(T, Fields[0]);
  case CST_CODE_AGGREGATE:
    return buildAggregate(T, Fields, Depth);
  case CST_CODE_STRING:
  case CST_CODE_CSTRING:
  case CST_CODE_DATA:
    return makeAggregate(
        T, Fields.size() + (C.Code == CST_CODE_CSTRING),
        [&](size_t Index, Type *Element) {
          return makeScalar(Element, Index < Fields.size() ? Fields[Index] : 0);
        });
  case CST_CODE_CE_CAST: {
    if (Fields.size() < 3)
      return nullptr;
    std::optional<Instruction::CastOps> Cast = decode(Casts, Fields[0]);
    Constant *Operand = getConstant(Fields[2], nullptr, Depth);
    if (!Cast || !Operand || !CastInst::castIsValid(*Cast, Operand, T))
      return nullptr;
    if (!Operand->getType()->isPointerTy() && !T->isPointerTy())
      return ifDefined(
          ConstantFoldCastOperand(*Cast, Operand, T, DataLayout()));
    return ConstantExpr::getCast(*Cast, Operand, T);
  }
  case CST_CODE_CE_BINOP: {
    // DXC leaves these when it takes a constant vector apart as one integer.
    if (Fields.size() < 3 || !T->isIntegerTy())
      return nullptr;
    std::optional<Instruction::BinaryOps> Operator =
        decode(IntegerOperators, Fields[0]);
    Constant *Left = getConstant(Fields[1], T, Depth);
    Constant *Right = getConstant(Fields[2], T, Depth);
    if (!Operator || !isa_and_nonnull<ConstantData>(Left) ||
        !isa_and_nonnull<ConstantData>(Right))
      return nullptr;
    return ifDefined(ConstantFoldBinaryInstruction(*Operator, Left, Right));
  }
  case CST_CODE_CE_GEP_OLD:
  case CST_CODE_CE_INBOUNDS_GEP:
    return buildAddress(Fields, C.Code == CST_CODE_CE_INBOUNDS_GEP, Depth);
  default:
    return Stream.failUnsupported("a constant expression of kind " +
                                  Twine(C.Code));
  }
}
