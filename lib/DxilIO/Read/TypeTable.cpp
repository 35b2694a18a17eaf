#include "DxilIO/Read/TypeTable.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/StructNames.h"
#include "DxilIO/Read/Limits.h"
#include "dxc/DXIL/Types.h"

#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace llvm::bitc;
using namespace dxc;
using namespace dxc::legacy;

Type *TypeTable::getTyped(uint64_t Id) {
  if (Id >= Entries.size())
    return Stream.fail("type " + Twine(Id) + " is not defined");
  return Entries[Id].Typed;
}

Type *TypeTable::getOpaque(uint64_t Id) {
  return getTyped(Id) ? Entries[Id].Opaque : nullptr;
}

Type *TypeTable::getSized(uint64_t Id) {
  Type *T = getOpaque(Id);
  if (T && !T->isSized())
    return Stream.fail("type " + Twine(Id) + " has no size");
  return T;
}

bool TypeTable::readBlock() {
  if (!Stream.readBlock(TYPE_BLOCK_ID_NEW,
                        [&](Record &R) { return readRecord(R); }))
    return false;
  return Announced.empty() || Stream.fail("a pointee is never defined");
}

bool TypeTable::readRecord(Record &R) {
  if (R.Code == TYPE_CODE_NUMENTRY)
    return true;
  if (R.Code == TYPE_CODE_STRUCT_NAME) {
    StructName = R.restAsString();
    return true;
  }
  Current = Entry();
  Current.Typed = readType(R);
  if (!Current.Typed)
    return false;
  if (Current.Depth > MaxNesting || Current.Nodes > MaxTypeNodes)
    return Stream.fail("a type is nested more than " + Twine(MaxNesting) +
                       " deep, or has more than " + Twine(MaxTypeNodes) +
                       " parts");
  if (R.Code == TYPE_CODE_STRUCT_NAMED)
    Current.Nodes = 1;
  Current.Opaque = toOpaqueType(Current.Typed);
  Entries.push_back(Current);
  return true;
}

/// An element, a field, a parameter or a result.
Type *TypeTable::readPart(Record &R, bool AllowVoid) {
  uint64_t Id = R.next();
  Type *T = getTyped(Id);
  if (!T || T->isFunctionTy() || T->isLabelTy() ||
      (T->isVoidTy() && !AllowVoid) ||
      (T->isMetadataTy() && R.Code != TYPE_CODE_FUNCTION))
    return nullptr;
  Current.Depth = std::max(Current.Depth, Entries[Id].Depth + 1);
  Current.Nodes += Entries[Id].Nodes;
  return T;
}

Type *TypeTable::readPointer(Record &R) {
  uint64_t Id = R.next(), AddressSpace = R.optional();
  if (AddressSpace > 0xFFFFFF || Id > Stream.getSizeInBits())
    return nullptr;
  if (Id >= Entries.size()) {
    StructType *&Struct = Announced[Id];
    if (!Struct)
      Struct = StructType::create(M.getContext());
    return TypedPointerType::get(Struct, AddressSpace);
  }
  Current.Depth = Entries[Id].Depth + 1;
  Current.Nodes = Entries[Id].Nodes + 1;
  if (!TypedPointerType::isValidElementType(Entries[Id].Typed))
    return nullptr;
  return TypedPointerType::get(Entries[Id].Typed, AddressSpace);
}

Type *TypeTable::defineStruct(ArrayRef<Type *> Fields, bool Packed) {
  LLVMContext &Context = M.getContext();
  std::string Name = std::exchange(StructName, "");
  StructType *Struct = Announced.lookup(Entries.size());
  if (!Struct && StringRef(Name).starts_with("dx.types.") &&
      Fields.size() == 1 && isa<TypedPointerType>(Fields[0]))
    return getObjectType(Context, Name);

  auto Opaque = to_vector<16>(map_range(Fields, toOpaqueType));
  if (!Struct) {
    Struct = getNamedStruct(Context, Name, Opaque, Packed);
  } else {
    Announced.erase(Entries.size());
    Struct->setName(Name);
    if (errorToBool(Struct->setBodyOrError(Opaque, Packed)))
      return nullptr;
  }
  if (any_of(Fields, hasPointer))
    setTypedFields(M, Struct, Fields);
  return Struct;
}

Type *TypeTable::readStruct(Record &R) {
  bool Packed = R.next();
  SmallVector<Type *, 16> Fields;
  while (R.remaining())
    if (!Fields.emplace_back(readPart(R)))
      return nullptr;
  if (R.Code == TYPE_CODE_STRUCT_NAMED)
    return defineStruct(Fields, Packed);
  return StructType::get(M.getContext(), Fields, Packed);
}

Type *TypeTable::readType(Record &R) {
  LLVMContext &Context = M.getContext();
  switch (R.Code) {
  case TYPE_CODE_VOID:
    return Type::getVoidTy(Context);
  case TYPE_CODE_HALF:
    return Type::getHalfTy(Context);
  case TYPE_CODE_FLOAT:
    return Type::getFloatTy(Context);
  case TYPE_CODE_DOUBLE:
    return Type::getDoubleTy(Context);
  case TYPE_CODE_LABEL:
    return Type::getLabelTy(Context);
  case TYPE_CODE_METADATA:
    return Type::getMetadataTy(Context);
  case TYPE_CODE_INTEGER: {
    uint64_t Bits = R.next();
    if (Bits == 0 || Bits > MaxIntegerBits)
      return Stream.failUnsupported("an integer of " + Twine(Bits) + " bits");
    return IntegerType::get(Context, Bits);
  }
  case TYPE_CODE_POINTER:
    return readPointer(R);
  case TYPE_CODE_ARRAY: {
    uint64_t Count = R.next();
    Type *Element = readPart(R);
    return Element ? ArrayType::get(Element, Count) : nullptr;
  }
  case TYPE_CODE_VECTOR: {
    uint64_t Count = R.next();
    Type *Element = readPart(R);
    if (!Element || Count == 0 || Count > MaxVectorLength ||
        !(Element->isIntegerTy() || Element->isFloatingPointTy()))
      return nullptr;
    return FixedVectorType::get(Element, Count);
  }
  case TYPE_CODE_FUNCTION: {
    if (R.next())
      return Stream.failUnsupported("a variadic function");
    Type *Result = readPart(R, /*AllowVoid=*/true);
    SmallVector<Type *, 16> Parameters;
    while (Result && R.remaining())
      if (!Parameters.emplace_back(readPart(R)))
        return nullptr;
    if (!Result || Result->isMetadataTy())
      return nullptr;
    return FunctionType::get(Result, Parameters, false);
  }
  case TYPE_CODE_STRUCT_ANON:
  case TYPE_CODE_STRUCT_NAMED:
    return readStruct(R);
  case TYPE_CODE_OPAQUE: {
    std::string Name = std::exchange(StructName, "");
    StructType *Known = StructType::getTypeByName(Context, Name);
    return Known && Known->isOpaque() ? Known
                                      : StructType::create(Context, Name);
  }
  default:
    return Stream.failUnsupported("a type of kind " + Twine(R.Code));
  }
}
