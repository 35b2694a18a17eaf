#include "dxc/DXIL/Types.h"
#include "DXIL/ImportedForm.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace dxc;

Type *dxc::getObjectType(LLVMContext &Context, StringRef Name) {
  SmallString<64> Full = {ObjectPrefix, Name};
  return TargetExtType::get(Context, Full);
}

Type *dxc::getHandleType(LLVMContext &Context) {
  return getObjectType(Context, "dx.types.Handle");
}

StringRef dxc::getObjectName(const Type *T) {
  const auto *Target = dyn_cast<TargetExtType>(T);
  StringRef Name = Target ? Target->getName() : "";
  return Name.consume_front(ObjectPrefix) && Name.starts_with("dx.types.")
             ? Name
             : StringRef();
}

bool dxc::isMatrixType(const Type *T) {
  return getObjectName(T).starts_with(MatrixTypePrefix);
}

static bool isNamedStruct(const Type *T) {
  return T->isStructTy() && !cast<StructType>(T)->isLiteral();
}

bool dxc::hasPointer(const Type *T) {
  if (isa<PointerType, TypedPointerType>(T))
    return true;
  if (T->getNumContainedTypes() && !isNamedStruct(T))
    for (const Type *Part : T->subtypes())
      if (hasPointer(Part))
        return true;
  return false;
}

Type *dxc::toOpaqueType(Type *Typed) {
  if (auto *Pointer = dyn_cast<TypedPointerType>(Typed))
    return PointerType::get(Typed->getContext(), Pointer->getAddressSpace());
  if (!hasPointer(Typed))
    return Typed;
  auto Parts = to_vector<8>(map_range(Typed->subtypes(), toOpaqueType));
  if (auto *Array = dyn_cast<ArrayType>(Typed))
    return ArrayType::get(Parts[0], Array->getNumElements());
  if (auto *Struct = dyn_cast<StructType>(Typed))
    return StructType::get(Typed->getContext(), Parts, Struct->isPacked());
  if (Typed->isFunctionTy())
    return FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(), false);
  return Typed;
}

static Metadata *encodeType(Type *Typed) {
  LLVMContext &Context = Typed->getContext();
  if (Typed->isVoidTy())
    return nullptr;
  auto *Struct = dyn_cast<StructType>(Typed);
  if (Struct && Struct->isOpaque())
    return MDNode::get(Context, {MDString::get(Context, "opaque"),
                                 MDString::get(Context, Struct->getName())});
  if (!Typed->isFunctionTy() && !hasPointer(Typed))
    return ConstantAsMetadata::get(PoisonValue::get(Typed));

  SmallVector<Metadata *, 8> Operands = {nullptr};
  append_range(Operands, map_range(Typed->subtypes(), encodeType));
  auto AddNumber = [&](unsigned Bits, uint64_t Number) {
    Operands.push_back(ConstantAsMetadata::get(
        ConstantInt::get(IntegerType::get(Context, Bits), Number)));
  };
  StringRef Kind = Struct ? "struct" : "function";
  if (auto *Pointer = dyn_cast<TypedPointerType>(Typed)) {
    Kind = "pointer";
    AddNumber(32, Pointer->getAddressSpace());
  } else if (auto *Array = dyn_cast<ArrayType>(Typed)) {
    Kind = "array";
    AddNumber(64, Array->getNumElements());
  }
  Operands[0] = MDString::get(Context, Kind);
  return MDNode::get(Context, Operands);
}

/// Null if \p MD is malformed. \p Budget bounds the work on a cyclic graph.
static Type *decodeType(LLVMContext &Context, const Metadata *MD,
                        unsigned &Budget) {
  if (!MD)
    return Type::getVoidTy(Context);
  if (const auto *Leaf = dyn_cast<ConstantAsMetadata>(MD))
    return hasPointer(Leaf->getType()) ? nullptr : Leaf->getType();
  const auto *Node = dyn_cast<MDTuple>(MD);
  if (!Node || Node->getNumOperands() < 2 || !Node->getOperand(0) ||
      Budget == 0)
    return nullptr;
  --Budget;
  const MDOperand &Kind = Node->getOperand(0);
  if (Kind.equalsStr("opaque")) {
    const auto *Name = dyn_cast_or_null<MDString>(Node->getOperand(1));
    if (!Name)
      return nullptr;
    StructType *Known = StructType::getTypeByName(Context, Name->getString());
    return Known ? Known : StructType::create(Context, Name->getString());
  }

  SmallVector<Type *, 8> Parts;
  for (const MDOperand &Operand : drop_begin(Node->operands()))
    if (!Parts.emplace_back(decodeType(Context, Operand, Budget)))
      return nullptr;
  if (Kind.equalsStr("function"))
    return FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(), false);
  if (Kind.equalsStr("struct"))
    return StructType::get(Context, Parts);
  auto *Number =
      mdconst::dyn_extract_or_null<ConstantInt>(Node->operands().back());
  if (!Number || Parts[0]->isVoidTy())
    return nullptr;
  if (Kind.equalsStr("pointer"))
    return TypedPointerType::get(Parts[0], Number->getLimitedValue(0xFFFFFF));
  if (Kind.equalsStr("array"))
    return ArrayType::get(Parts[0], Number->getLimitedValue());
  return nullptr;
}

static Type *decodeType(LLVMContext &Context, const Metadata *MD) {
  unsigned Budget = 4096;
  return decodeType(Context, MD, Budget);
}

/// The typed type in \p MD, if it is that of \p Opaque.
static Type *decodeTypeOf(Type *Opaque, const Metadata *MD) {
  Type *Typed = decodeType(Opaque->getContext(), MD);
  return Typed && toOpaqueType(Typed) == Opaque ? Typed : nullptr;
}

Type *dxc::getTypedType(const GlobalObject &Global) {
  Type *Opaque = Global.getValueType();
  if (!hasPointer(Opaque))
    return Opaque;
  const MDNode *Node = Global.getMetadata(TypeAttachment);
  if (!Node || Node->getNumOperands() != 1)
    return nullptr;
  return decodeTypeOf(Opaque, Node->getOperand(0));
}

void dxc::setTypedType(GlobalObject &Global, Type *Typed) {
  if (hasPointer(Typed))
    Global.setMetadata(TypeAttachment,
                       MDNode::get(Global.getContext(), encodeType(Typed)));
}

void dxc::setTypedFields(Module &M, StructType *Struct,
                         ArrayRef<Type *> Fields) {
  SmallVector<Metadata *, 8> Operands = {encodeType(Struct)};
  append_range(Operands, map_range(Fields, encodeType));
  M.getOrInsertNamedMetadata(StructsMetadata)
      ->addOperand(MDNode::get(M.getContext(), Operands));
}

TypedFields dxc::getTypedFields(const Module &M) {
  TypedFields All;
  const NamedMDNode *List = M.getNamedMetadata(StructsMetadata);
  if (!List)
    return All;
  for (const MDNode *Node : List->operands()) {
    if (Node->getNumOperands() == 0)
      continue;
    auto *Struct = dyn_cast_or_null<StructType>(
        decodeType(M.getContext(), Node->getOperand(0)));
    if (!Struct || Node->getNumOperands() != Struct->getNumElements() + 1)
      continue;
    SmallVector<Type *, 4> Fields;
    for (auto [Opaque, Operand] :
         zip(Struct->elements(), drop_begin(Node->operands())))
      Fields.push_back(decodeTypeOf(Opaque, Operand));
    if (!is_contained(Fields, nullptr))
      All.insert({Struct, Fields});
  }
  return All;
}

static Type *getOwnPointee(const Constant *Pointer) {
  const auto *Global = dyn_cast<GlobalObject>(Pointer);
  return Global ? getTypedType(*Global) : nullptr;
}

Metadata *dxc::makeTypedPointer(TypedPointer Typed) {
  Metadata *Pointer = ConstantAsMetadata::get(Typed.Pointer);
  if (getOwnPointee(Typed.Pointer) == Typed.Pointee)
    return Pointer;
  LLVMContext &Context = Typed.Pointer->getContext();
  return MDNode::get(Context, {MDString::get(Context, TypedPointerTag), Pointer,
                               encodeType(Typed.Pointee)});
}

std::optional<TypedPointer> dxc::getTypedPointer(const Metadata *MD) {
  const auto *Node = dyn_cast_or_null<MDTuple>(MD);
  bool IsWrapped = Node && Node->getNumOperands() == 3 && Node->getOperand(0) &&
                   Node->getOperand(0).equalsStr(TypedPointerTag);
  const auto *Leaf = dyn_cast_or_null<ConstantAsMetadata>(
      IsWrapped ? Node->getOperand(1).get() : MD);
  if (!Leaf || !Leaf->getType()->isPointerTy())
    return std::nullopt;
  Type *Pointee = IsWrapped
                      ? decodeType(Node->getContext(), Node->getOperand(2))
                      : getOwnPointee(Leaf->getValue());
  if (!Pointee || Pointee->isVoidTy())
    return std::nullopt;
  return TypedPointer{Leaf->getValue(), Pointee};
}
