// Variables, addresses, loads and stores.
#include "Spirv/Kernel/ToLLVM/Translator.h"

using namespace llvm;
using spv::Decoration;

namespace dxc::bridge {

namespace {
struct MemoryOperands {
  explicit MemoryOperands(ArrayRef<uint32_t> Operands) {
    using Mask = spv::MemoryAccessMask;
    auto Has = [&](Mask Bit) {
      return !Operands.empty() && Operands[0] & uint32_t(Bit);
    };
    // The last two are Coherent, as Vulkan's memory model says it.
    IsVolatile = Has(Mask::Volatile) || Has(Mask::MakePointerAvailable) ||
                 Has(Mask::MakePointerVisible);
    if (Has(Mask::Aligned) && Operands.size() > 1 && isPowerOf2_32(Operands[1]))
      Alignment = Align(Operands[1]);
    size_t Count = 1;
    for (Mask Bit :
         {Mask::Aligned, Mask::MakePointerAvailable, Mask::MakePointerVisible,
          Mask::AliasScopeINTELMask, Mask::NoAliasINTELMask})
      Count += Has(Bit);
    Rest = Operands.drop_front(std::min(Count, Operands.size()));
  }

  bool IsVolatile;
  MaybeAlign Alignment;
  ArrayRef<uint32_t> Rest; ///< What follows this set of operands.
};
} // namespace

Value *Translator::pointer(Id ValueId) {
  Value *V = value(ValueId);
  if (V->getType()->isPointerTy())
    return V;
  invalid("%" + Twine(ValueId) + " is not a pointer");
  return PoisonValue::get(B.getPtrTy());
}

Id Translator::pointeeOf(Id Pointer) const {
  Inst Declared = M.definition(M.typeOf(Pointer));
  return Declared.is(Op::OpTypePointer) ? Declared.operand(1)
                                        : UntypedPointees.lookup(Pointer);
}

void Translator::inheritPointee(Inst Copy) {
  if (Id Pointee = pointeeOf(Copy.operand(0)))
    UntypedPointees[Copy.result()] = Pointee;
  if (HasVolatileMemory && value(Copy.operand(0))->getType()->isPointerTy())
    DerivedVolatile.try_emplace(Copy.result(), isVolatile(Copy.operand(0)));
}

Id Translator::variableContents(Inst I) {
  if (I.is(Op::OpVariable))
    return pointeeOf(I.result());
  if (I.operands().size() > 1)
    return UntypedPointees[I.result()] = I.operand(1);
  refuse("an untyped variable without a data type");
  return 0;
}

Id Translator::variableInitializer(Inst I) {
  size_t Index = I.is(Op::OpVariable) ? 1 : 2;
  return Index < I.operands().size() ? I.operand(Index) : 0;
}

Type *Translator::storageType(const TypeInfo &Info) {
  if (Info.IsNatural)
    return Info.Stored;
  // Ending in an empty array, it says that a buffer goes on.
  Type *Bytes = ArrayType::get(B.getInt8Ty(), Info.Size);
  Type *Last = Info.Ty->subtypes().back();
  return Last->isArrayTy() && !Last->getArrayNumElements()
             ? StructType::get(Bytes, ArrayType::get(B.getInt8Ty(), 0))
             : Bytes;
}

Value *Translator::localVariable(Inst I) {
  Id Contents = variableContents(I);
  const TypeInfo &Info = info(Contents);
  if (!Info.Ty->isSized())
    return mismatch();
  AllocaInst *Variable = B.CreateAlloca(storageType(Info));
  Variable->setAlignment(
      declaredAlignment(I.result())
          .value_or(Info.IsNatural ? Variable->getAlign() : Align(16)));
  if (Id Initial = variableInitializer(I))
    store(Contents, value(Initial), Variable, Variable->getAlign(),
          /*IsVolatile=*/false);
  return Variable;
}

Value *Translator::step(Value *Base, Value *Index, uint64_t Stride) {
  return B.CreateGEP(ArrayType::get(B.getInt8Ty(), Stride), Base, Index);
}

Value *Translator::accessChain(Inst I) {
  StringRef Name = spirv::findOpcode(I.opcode())->Name;
  ArrayRef<uint32_t> Operands = I.operands();
  Id Current = Name.contains("Untyped") ? Operands.consume_front()
                                        : pointeeOf(Operands.front());
  Id BaseId = Operands.consume_front();
  Value *Address = pointer(BaseId);
  auto Indices = map_to_vector(Operands, [&](Id Each) { return value(Each); });
  if (!type(Current)->isSized() ||
      !all_of(Indices,
              [](Value *Index) { return Index->getType()->isIntegerTy(); }) ||
      Problem)
    return mismatch();

  // Consecutive steps through natural types make one getelementptr.
  Type *Source = nullptr;
  SmallVector<Value *> Path;
  auto Flush = [&] {
    if (!Path.empty())
      Address =
          B.CreateGEP(Source, Address, Path, "",
                      Name.contains("InBounds") ? GEPNoWrapFlags::inBounds()
                                                : GEPNoWrapFlags::none());
    Path.clear();
  };
  ArrayRef<Value *> Rest = Indices;
  if (Name.contains("PtrAccess")) {
    const TypeInfo &Info = info(Current);
    uint64_t Stride =
        decorationWord(M.typeOf(BaseId), Decoration::ArrayStride).value_or(0);
    Source = Info.Stored;
    if (Info.IsNatural && (!Stride || Stride == Info.Size))
      Path.push_back(Rest.consume_front());
    else
      Address =
          step(Address, Rest.consume_front(), Stride ? Stride : Info.Size);
  }
  bool IsVolatile = isVolatile(BaseId);
  for (Value *Index : Rest) {
    const TypeInfo &Info = info(Current);
    uint64_t Member = 0;
    if (Info.Ty->isStructTy()) {
      auto *Fixed = dyn_cast<ConstantInt>(Index);
      if (!Fixed || Fixed->uge(numMembers(Info.Ty)))
        return mismatch();
      Index = B.getInt32(Member = Fixed->getZExtValue());
      IsVolatile |= isDeclaredVolatile(Current, Member);
    } else if (Info.Ty->isVectorTy() && Info.Ty->isIntOrIntVectorTy(4)) {
      return refuse("the address of a 4-bit integer in a vector");
    } else if (!Info.Ty->isArrayTy() && !Info.Ty->isVectorTy() &&
               !asMatrix(Info.Ty)) {
      return mismatch();
    }

    if (asMatrix(Info.Ty)) {
      Flush();
      Address = call("AccessChain", Address->getType(), {Address, Index},
                     {{Address->getType(), Info.Ty}, {Index->getType()}});
    } else if (!Info.IsNatural) {
      Address = Info.Ty->isStructTy()
                    ? B.CreatePtrAdd(Address, B.getInt64(Info.offset(Member)))
                    : step(Address, Index, Info.Stride);
    } else {
      if (Path.empty()) {
        Source = Info.Stored;
        Path.push_back(B.getInt32(0));
      }
      Path.push_back(Index);
    }
    Current = Info.member(Member);
  }
  Flush();
  UntypedPointees[I.result()] = Current;
  if (HasVolatileMemory)
    DerivedVolatile[I.result()] = IsVolatile;
  return Address;
}

/// Vulkan promises no more than the alignment of a scalar.
Align Translator::defaultAlignment(Type *T) const {
  return Out.getDataLayout().getABITypeAlign(
      IsVulkan ? firstLeaf(T)->getScalarType() : T);
}

static MaybeAlign alignmentAt(MaybeAlign Start, uint64_t Offset) {
  return Start ? MaybeAlign(commonAlignment(*Start, Offset)) : std::nullopt;
}

Value *Translator::load(Id TypeId, Value *From, MaybeAlign Alignment,
                        bool IsVolatile) {
  const TypeInfo &Info = info(TypeId);
  if (!Info.Ty->isSized())
    return mismatch();
  IsVolatile |= Info.HasVolatileMember;
  if (Info.Stored != Info.Ty && !canExpand(Info))
    return nullptr;
  if (Info.IsNatural)
    return copyLogical(
        B.CreateAlignedLoad(Info.Stored, From,
                            Alignment.value_or(defaultAlignment(Info.Stored)),
                            IsVolatile),
        Info.Ty);
  Value *Result = PoisonValue::get(Info.Ty);
  for (uint32_t Index = 0; canExpand(Info) && Index != numMembers(Info.Ty);
       ++Index) {
    uint64_t Offset = Info.offset(Index);
    Result = insert(Result,
                    load(Info.member(Index),
                         B.CreatePtrAdd(From, B.getInt64(Offset)),
                         alignmentAt(Alignment, Offset), IsVolatile),
                    Index);
  }
  return Result;
}

Value *Translator::store(Id TypeId, Value *V, Value *To, MaybeAlign Alignment,
                         bool IsVolatile) {
  const TypeInfo &Info = info(TypeId);
  if (!V || V->getType() != Info.Ty)
    return mismatch();
  IsVolatile |= Info.HasVolatileMember;
  if (Info.Stored != Info.Ty && !canExpand(Info))
    return nullptr;
  if (Info.IsNatural)
    return B.CreateAlignedStore(
        copyLogical(V, Info.Stored), To,
        Alignment.value_or(defaultAlignment(Info.Stored)), IsVolatile);
  for (uint32_t Index = 0; canExpand(Info) && Index != numMembers(Info.Ty);
       ++Index) {
    uint64_t Offset = Info.offset(Index);
    Value *Member = extract(V, Index);
    store(Info.member(Index), Member, B.CreatePtrAdd(To, B.getInt64(Offset)),
          alignmentAt(Alignment, Offset), IsVolatile);
  }
  return nullptr;
}

Value *Translator::memoryAccess(Inst I) {
  bool Loads = I.is(Op::OpLoad);
  MemoryOperands Access(I.operands().drop_front(Loads ? 1 : 2));
  if (Id Source = I.operand(0); Loads && Deferred.contains(Source) &&
                                isVariable(M.definition(Source)) &&
                                pointeeOf(Source) == I.type())
    return readBuiltIn(M.definition(Source));
  Value *Address = pointer(I.operand(0));
  Access.IsVolatile |= isVolatile(I.operand(0));
  return Loads ? load(I.type(), Address, Access.Alignment, Access.IsVolatile)
               : store(M.typeOf(I.operand(1)), value(I.operand(1)), Address,
                       Access.Alignment, Access.IsVolatile);
}

Value *Translator::copyMemory(Inst I) {
  bool IsSized = I.is(Op::OpCopyMemorySized);
  Value *To = pointer(I.operand(0)), *From = pointer(I.operand(1));
  // A second set of operands is the source's; assuming nothing covers both.
  MemoryOperands Access(I.operands().drop_front(2 + IsSized));
  if (!Access.Rest.empty()) {
    Access.Alignment = Align(1);
    Access.IsVolatile |= MemoryOperands(Access.Rest).IsVolatile;
  }
  for (Id Pointer : I.operands().take_front(2))
    Access.IsVolatile |=
        isVolatile(Pointer) ||
        (pointeeOf(Pointer) && info(pointeeOf(Pointer)).HasVolatileMember);
  if (!IsSized) {
    bool TargetIsTyped =
        M.definition(M.typeOf(I.operand(0))).is(Op::OpTypePointer);
    Id Contents = pointeeOf(I.operand(!TargetIsTyped));
    return store(Contents,
                 load(Contents, From, Access.Alignment, Access.IsVolatile), To,
                 Access.Alignment, Access.IsVolatile);
  }
  Value *Size = value(I.operand(2));
  if (!Size->getType()->isIntegerTy())
    return mismatch();
  return B.CreateMemCpy(To, Access.Alignment, From, Access.Alignment, Size,
                        Access.IsVolatile);
}

/// Whoever provides the buffer NAME also provides its size, as NAME.bytes.
Value *Translator::arrayLength(Inst I) {
  ArrayRef<uint32_t> Operands = I.operands();
  const TypeInfo &Block =
      info(I.is(Op::OpArrayLength) ? pointeeOf(Operands.front())
                                   : Operands.consume_front());
  auto *Buffer = dyn_cast<GlobalVariable>(value(Operands[0]));
  uint32_t Member = Operands[1];
  if (!Buffer)
    return refuse("the length of a buffer that is not a variable");
  if (!Block.Ty->isStructTy() || Member >= numMembers(Block.Ty) ||
      !type(I.type())->isIntegerTy())
    return mismatch();
  GlobalVariable *&Size = BufferSizes[Buffer];
  if (!Size)
    Size = new GlobalVariable(Out, B.getInt64Ty(), true,
                              GlobalValue::ExternalLinkage, nullptr,
                              Buffer->getName() + ".bytes", nullptr,
                              GlobalValue::NotThreadLocal, ConstantSpace);
  Value *Bytes = B.CreateSub(B.CreateLoad(B.getInt64Ty(), Size),
                             B.getInt64(Block.offset(Member)));
  return B.CreateTrunc(
      B.CreateUDiv(Bytes, B.getInt64(info(Block.member(Member)).Stride)),
      type(I.type()));
}

} // namespace dxc::bridge
