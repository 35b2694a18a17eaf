// Types, and what ids stand for.
#include "Spirv/Kernel/ToLLVM/Translator.h"

using namespace llvm;
using spv::Decoration;
using spv::StorageClass;

namespace dxc::bridge {

/// Keeps sizes in bits, and sums of them, far from overflow.
constexpr uint64_t MaxTypeBytes = uint64_t(1) << 40;

const Translator::TypeInfo &Translator::info(Id TypeId) {
  if (auto Found = Types.find(TypeId); TypeId && Found != Types.end())
    return Found->second;
  invalid("%" + Twine(TypeId) + " is not a type declared before this");
  return Types[0] = {B.getInt32Ty(), {}, 4};
}

Value *Translator::value(Id ValueId) {
  if (ValueId < spirv::MaxIdBound) {
    if (Value *Local = Locals.lookup(ValueId); Local && !isa<BasicBlock>(Local))
      return Local;
    if (Value *Global = Globals.lookup(ValueId))
      return Global;
    if (PrologueEnd && Deferred.contains(ValueId)) {
      IRBuilderBase::InsertPointGuard Guard(B);
      B.SetInsertPoint(PrologueEnd);
      if (Value *Made = materialize(M.definition(ValueId)))
        return Locals[ValueId] = Made;
    }
  }
  invalid("%" + Twine(ValueId) + " is not a value defined before this");
  return PoisonValue::get(B.getInt32Ty());
}

BasicBlock *Translator::block(Id Label) {
  auto *Found = dyn_cast_or_null<BasicBlock>(Locals.lookup(Label));
  if (!Found)
    invalid("%" + Twine(Label) + " is not a block of this function");
  return Found ? Found : B.GetInsertBlock();
}

Type *Translator::numberType(Inst I) {
  uint32_t Bits = I.operand(0);
  if (I.is(Op::OpTypeInt))
    return is_contained({4U, 8U, 16U, 32U, 64U}, Bits)
               ? B.getIntNTy(Bits)
               : refuse("an integer of " + Twine(Bits) + " bits");
  if (I.operands().size() > 1)
    return I.operandAs<spv::FPEncoding>(1) == spv::FPEncoding::BFloat16KHR
               ? B.getBFloatTy()
               : refuse("the encoding " +
                        spirv::enumeration("FPEncoding").nameOf(I.operand(1)));
  return Bits == 16   ? B.getHalfTy()
         : Bits == 32 ? B.getFloatTy()
         : Bits == 64 ? B.getDoubleTy()
                      : refuse("a float of " + Twine(Bits) + " bits");
}

Type *Translator::matrixType(Inst I) {
  Type *Component = type(I.operand(0));
  if (!isNumberOrVector(Component) || Component->isVectorTy())
    return mismatch();
  SmallVector<unsigned, 4> Shape;
  for (Id Operand : I.operands().drop_front())
    Shape.push_back(number(Operand, "the shape of a matrix"));
  return TargetExtType::get(Context, MatrixTypeName, Component, Shape);
}

Type *Translator::aggregateType(Inst I) {
  bool IsStruct = I.is(Op::OpTypeStruct);
  SmallVector<Type *> Members;
  for (Id Member : IsStruct ? I.operands() : I.operands().take_front()) {
    Members.push_back(type(Member));
    if (!Members.back()->isSized())
      return mismatch();
  }
  if (IsStruct) {
    Inst Name = Names.lookup(I.result());
    std::string Text = Name ? Name.string(1) : "";
    return StructType::create(
        Context, Members, Text.empty() ? "struct" : Text,
        decoration(I.result(), Decoration::CPacked).has_value());
  }
  uint64_t Count = I.is(Op::OpTypeArray)
                       ? number(I.operand(1), "the length of an array")
                       : 0;
  uint64_t Each = std::max<uint64_t>(
      Out.getDataLayout().getTypeAllocSize(info(I.operand(0)).Stored),
      decorationWord(I.result(), Decoration::ArrayStride).value_or(1));
  if (SaturatingMultiply(Count, Each) > MaxTypeBytes)
    return refuse("an array of more than 2^40 bytes");
  return ArrayType::get(Members[0], Count);
}

Type *Translator::pointerType(StorageClass Storage) {
  if (const StorageClass *Found = find(StorageClasses, Storage);
      Found != std::end(StorageClasses))
    return B.getPtrTy(Found - StorageClasses);
  switch (Storage) {
  case StorageClass::Input:
  case StorageClass::Private:
    return B.getPtrTy(PrivateSpace);
  case StorageClass::StorageBuffer:
  case StorageClass::PhysicalStorageBuffer:
  case StorageClass::Uniform: // It is writable with BufferBlock.
    return B.getPtrTy(GlobalSpace);
  case StorageClass::PushConstant:
    return B.getPtrTy(ConstantSpace);
  default:
    return refuse("the storage class " +
                  spirv::enumeration("StorageClass").nameOf(uint32_t(Storage)));
  }
}

Type *Translator::newType(Inst I) {
  switch (I.opcode()) {
  case Op::OpTypeVoid:
    return B.getVoidTy();
  case Op::OpTypeBool:
    return B.getInt1Ty();
  case Op::OpTypeInt:
  case Op::OpTypeFloat:
    return numberType(I);
  case Op::OpTypeVector: {
    Type *Element = type(I.operand(0));
    if (!(Element->isIntegerTy() || Element->isFloatingPointTy()) ||
        !isVectorLength(I.operand(1)))
      return refuse("a vector of " + Twine(I.operand(1)) + " x " +
                    typeName(Element));
    return FixedVectorType::get(Element, I.operand(1));
  }
  case Op::OpTypeCooperativeMatrixKHR:
    return matrixType(I);
  case Op::OpTypeArray:
  case Op::OpTypeRuntimeArray:
  case Op::OpTypeStruct:
    return aggregateType(I);
  case Op::OpTypeOpaque:
    return StructType::create(Context, "opaque." + I.string(0));
  case Op::OpTypeForwardPointer:
    return pointerType(I.operandAs<StorageClass>(1));
  case Op::OpTypePointer:
  case Op::OpTypeUntypedPointerKHR:
    return pointerType(I.operandAs<StorageClass>(0));
  case Op::OpTypeFunction: {
    auto Signature =
        map_to_vector(I.operands(), [&](Id Each) { return type(Each); });
    if (!all_of(drop_begin(Signature), [](Type *T) { return T->isSized(); }) ||
        !(Signature[0]->isVoidTy() || Signature[0]->isSized()))
      return mismatch();
    return FunctionType::get(Signature[0], ArrayRef(Signature).drop_front(),
                             false);
  }
  default:
    return refuse("this type");
  }
}

Type *Translator::storedType(const TypeInfo &Info) {
  Type *T = Info.Ty;
  if (T->isVectorTy() && T->isIntOrIntVectorTy(1))
    return ArrayType::get(B.getInt1Ty(), numMembers(T));
  if (!T->isAggregateType())
    return T;
  SmallVector<Type *> Members;
  for (unsigned Index = 0; Index != T->getNumContainedTypes(); ++Index)
    Members.push_back(info(Info.member(Index)).Stored);
  if (equal(Members, T->subtypes()))
    return T;
  if (auto *Struct = dyn_cast<StructType>(T))
    return StructType::create(Context, Members,
                              (Struct->getName() + ".stored").str(),
                              Struct->isPacked());
  return ArrayType::get(Members[0], numMembers(T));
}

/// An explicit layout counts as natural only if it has no padding at all: in
/// Vulkan something else may lie where LLVM would pad.
void Translator::layOut(TypeInfo &Info) {
  const DataLayout &DL = Out.getDataLayout();
  Type *T = Info.Stored = storedType(Info);
  Id Self = Info.Definition.result();
  Info.Size = DL.getTypeAllocSize(T);
  if (Info.Ty->isVectorTy())
    Info.Stride = DL.getTypeAllocSize(Info.Ty->getScalarType());
  if (!Info.Ty->isAggregateType())
    return;

  uint64_t End = 0;
  Info.NumLeaves = 0;
  for (unsigned Index = 0; Index != T->getNumContainedTypes(); ++Index) {
    const TypeInfo &Member = info(Info.member(Index));
    Info.Depth = std::max(Info.Depth, Member.Depth + 1);
    Info.NumLeaves =
        SaturatingAdd(Info.NumLeaves, std::max<uint64_t>(Member.NumLeaves, 1));
    Info.IsNatural &= Member.IsNatural;
    Info.HasVolatileMember |=
        Member.HasVolatileMember || isDeclaredVolatile(Self, Index);
    uint64_t Tight = DL.getTypeStoreSize(Member.Stored);
    if (auto *Struct = dyn_cast<StructType>(T)) {
      auto Declared = decorationWord(Self, Decoration::Offset, Index);
      uint64_t Natural = DL.getStructLayout(Struct)->getElementOffset(Index);
      Info.IsNatural &= !Declared || (*Declared == End && Natural == End);
      Info.Offsets.push_back(Declared         ? *Declared
                             : Info.IsNatural ? Natural
                                              : alignTo(End, 16));
      End = std::max(End, Info.Offsets.back() +
                              (Member.IsNatural ? Tight : Member.Size));
      if (Declared && Index + 1 == T->getNumContainedTypes())
        Info.IsNatural &= End == Info.Size;
    } else {
      auto Declared = decorationWord(Self, Decoration::ArrayStride);
      Info.Stride = Declared.value_or(Member.Size);
      Info.IsNatural &=
          !Declared || (*Declared == Tight && Tight == Member.Size);
      Info.NumLeaves =
          SaturatingMultiply(Info.NumLeaves, T->getArrayNumElements());
      End = SaturatingMultiply(Info.Stride, T->getArrayNumElements());
    }
  }
  if (!Info.IsNatural)
    Info.Size = End;
  if (Info.Depth > MaxNesting ||
      std::max<uint64_t>(End, DL.getTypeAllocSize(T)) > MaxTypeBytes)
    refuse("a type of more than 2^40 bytes or " + Twine(MaxNesting) +
           " levels");
}

void Translator::declareType(Inst I) {
  TypeInfo Info = {newType(I), I};
  if (Problem)
    return;
  if (Info.Ty->isSized())
    layOut(Info);
  Id Self = I.is(Op::OpTypeForwardPointer) ? I.operand(0) : I.result();
  auto [Entry, IsNew] = Types.try_emplace(Self, Info);
  if (!IsNew && Entry->second.Ty != Info.Ty)
    mismatch();
}

} // namespace dxc::bridge
