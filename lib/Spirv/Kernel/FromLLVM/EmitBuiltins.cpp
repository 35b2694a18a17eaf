// Calls to __spirv_ functions. The grammar says which arguments are literals.
#include "Spirv/Kernel/FromLLVM/Emitter.h"
#include "Spirv/Kernel/FromLLVM/Lowering.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using spv::Capability;

namespace dxc::bridge {

static const GrammarEntry *opcodeNamed(StringRef Name) {
  Name = StringSwitch<StringRef>(Name)
             .Case("ConstantComposite", "CompositeConstruct")
             .Case("SpecConstantComposite", "CompositeConstruct")
             .Case("CooperativeMatrixGetElementCoordINTEL",
                   "JointMatrixGetElementCoordINTEL")
             .Default(Name);
  const GrammarEntry *Entry = spirv::findOpcode(("Op" + Name).str());
  // IR that was edited by hand may count a pointer's "PU" into the name.
  if (!Entry && Name.consume_back("PU"))
    Entry = spirv::findOpcode(("Op" + Name).str());
  return Entry && hasCallForm(Op(Entry->Value)) ? Entry : nullptr;
}

const Emitter::Builtin &Emitter::builtin(const Function &F) {
  auto [Slot, IsNew] = Builtins.try_emplace(&F, Builtin{Builtin::Import});
  Builtin &What = Slot->second;
  StringRef Name = baseName(F.getName());
  // Early SYCL headers declare the latter, but it never was an instruction.
  if (!IsNew || !Name.consume_front("__spirv_") ||
      Name == "CooperativeMatrixMadKHR")
    return What;

  What.Parameters = demangleParameters(F);
  auto [Stem, Suffixes] = Name.split('_');
  if (Stem == "ocl") {
    What.Kind = Builtin::OpenCL;
    What.Entry =
        spirv::enumeration("OpenCL.std").find(Suffixes.split("_R").first);
  } else if (Stem.consume_front("BuiltIn")) {
    What.Kind = Builtin::Variable;
    What.Entry = spirv::enumeration("BuiltIn").find(Stem);
  } else if (Stem == "SpecConstant") {
    What.Kind = Builtin::SpecConstant;
    What.Entry = spirv::findOpcode(Op::OpSpecConstant);
  } else if (is_contained({"AccessChain", "InBoundsAccessChain",
                           "UntypedAccessChainKHR",
                           "UntypedInBoundsAccessChainKHR"},
                          Stem)) {
    What.Kind = Builtin::AccessChain;
    What.Entry = spirv::findOpcode(Op::OpAccessChain);
  } else {
    What.Kind = Builtin::Instruction;
    What.Entry = opcodeNamed(Stem);
    for (StringRef Suffix : split(Suffixes, '_')) {
      What.Saturates |= Suffix == "sat";
      if (Suffix.starts_with("rt"))
        What.Rounding =
            spirv::enumeration("FPRoundingMode").find(Suffix.upper());
    }
  }
  return What;
}

Id Emitter::emitBuiltin(const CallInst &Call, const Builtin &What) {
  StringRef Name = baseName(Call.getCalledFunction()->getName());
  if (!What.Entry)
    return refuse("the built-in '" + Name + "'");
  if (What.Kind == Builtin::Variable)
    return emitVariableRead(Call, *What.Entry);
  if (What.Kind == Builtin::AccessChain)
    return emitMatrixElement(Call, What);
  // Only a matrix's component may have an odd width, and only as a constant.
  for (const Value *Argument : Call.args())
    if (isOddInteger(Argument->getType()) || isOddInteger(Call.getType())) {
      auto *Fill = dyn_cast<ConstantInt>(Argument);
      if (Fill && asMatrix(Call.getType()) && Fill->getBitWidth() == 4 &&
          What.Entry->Name == "OpCompositeConstruct")
        return B.emit(Op::OpCompositeConstruct, type(Call.getType()),
                      B.number(int4Type(), Fill->getZExtValue()));
      return refuse("'" + Name + "' on an integer of an odd width");
    }
  return What.Kind == Builtin::SpecConstant ? emitSpecConstant(Call)
                                            : emitOperation(Call, What);
}

Id Emitter::emitSpecConstant(const CallInst &Call) {
  auto *Number = dyn_cast_or_null<ConstantInt>(
      Call.arg_size() == 2 ? Call.getArgOperand(0) : nullptr);
  const Value *Default = Number ? Call.getArgOperand(1) : nullptr;
  if (!Number || Number->getValue().getActiveBits() > 32 ||
      !isa<ConstantInt, ConstantFP>(Default) ||
      Default->getType() != Call.getType() || Call.getType()->isVectorTy()) {
    Problem.report("'__spirv_SpecConstant' takes two constants: an id, and a "
                   "default of its result type, a number or a boolean");
    return 0;
  }
  uint32_t SpecId = Number->getZExtValue();
  Id &Result = SpecConstants[{SpecId, Default}];
  if (Result)
    return Result;
  spirv::Instruction Plain = M.definition(value(Default));
  Result = B.global(Plain.is(Op::OpConstantTrue)    ? Op::OpSpecConstantTrue
                    : Plain.is(Op::OpConstantFalse) ? Op::OpSpecConstantFalse
                                                    : Op::OpSpecConstant,
                    Plain.type(), Plain.operands());
  B.decorate(Result, spv::Decoration::SpecId, SpecId);
  return Result;
}

Id Emitter::emitVariableRead(const CallInst &Call,
                             const GrammarEntry &Variable) {
  Type *Whole = builtInType(spv::BuiltIn(Variable.Value),
                            DL.getIntPtrType(Call.getContext()));
  bool PicksOne = Whole && Whole->isVectorTy() && Call.arg_size() == 1 &&
                  Call.getArgOperand(0)->getType()->isIntegerTy();
  Type *Read = PicksOne ? Whole->getScalarType() : Whole;
  if (!Whole || Call.arg_size() != PicksOne ||
      Call.getType()->getWithNewType(Read->getScalarType()) != Read ||
      !Call.getType()->isIntOrIntVectorTy())
    return refuse("the built-in variable " + Variable.Name + ", as " +
                  typeName(Call.getFunctionType()) + ",");

  Id &Storage = BuiltInVariables[Variable.Value];
  if (!Storage) {
    Storage = variable(spv::StorageClass::Input, type(Whole));
    B.name(Storage, ("__spirv_BuiltIn" + Variable.Name).str());
    B.decorate(Storage, spv::Decoration::BuiltIn, Variable.Value);
    B.decorate(Storage, spv::Decoration::Constant);
    if (Variable.Name.ends_with("Mask"))
      B.capability(Capability::GroupNonUniformBallot);
  }
  Current->Globals.insert(Storage);
  Id Result = B.emit(Op::OpLoad, type(Whole), Storage);
  if (PicksOne) {
    auto *Fixed = dyn_cast<ConstantInt>(Call.getArgOperand(0));
    Result = Fixed && Fixed->getValue().ult(3)
                 ? B.emit(Op::OpCompositeExtract, type(Read),
                          {Result, Fixed->getZExtValue()})
                 : B.emit(Op::OpVectorExtractDynamic, type(Read),
                          {Result, value(Call.getArgOperand(0))});
  }
  return Read == Call.getType()
             ? Result
             : B.emit(Op::OpUConvert, type(Call.getType()), Result);
}

/// The matrix that some load or store moves through \p Pointer.
static Type *accessedMatrix(const Value *Pointer) {
  if (Pointer->hasUseList())
    for (const User *U : Pointer->users())
      if (getLoadStorePointerOperand(U) == Pointer &&
          asMatrix(getLoadStoreType(U)))
        return getLoadStoreType(U);
  return nullptr;
}

Id Emitter::emitMatrixElement(const CallInst &Call, const Builtin &What) {
  if (Call.arg_size() < 2 || !Call.getType()->isPointerTy() ||
      !Call.getArgOperand(0)->getType()->isPointerTy() ||
      !all_of(drop_begin(Call.args()),
              [](const Use &Index) { return Index->getType()->isIntegerTy(); }))
    return refuse("__spirv_AccessChain as " + typeName(Call.getFunctionType()));

  // All but the last index lead to the matrix.
  const Value *Base = Call.getArgOperand(0);
  SmallVector<Value *> Path = {
      ConstantInt::get(Call.getArgOperand(1)->getType(), 0)};
  Path.append(Call.arg_begin() + 1, Call.arg_end() - 1);
  Type *Holder = nullptr, *Matrix = nullptr;
  for (Type *Candidate : {addressedType(Base), What.Parameters[0].Pointee}) {
    if (Matrix || !Candidate)
      continue;
    Holder = Path.size() == 1 ? firstLeaf(Candidate) : Candidate;
    Matrix = asMatrix(GetElementPtrInst::getIndexedType(Holder, Path));
  }
  if (!Matrix && Path.size() == 1)
    Holder = Matrix = accessedMatrix(Base);
  if (!Matrix) {
    Problem.report(
        "cannot tell which matrix __spirv_AccessChain indexes\nnote: pass "
        "the address of a variable, or mangle the matrix type into the name");
    return 0;
  }

  Words Operands;
  if (Untyped)
    Operands.add(storedType(Holder));
  Operands.add(pointerTo(Base, Holder));
  for (const Value *Index : drop_begin(Call.args()))
    Operands.add(value(Index));
  unsigned Space = Base->getType()->getPointerAddressSpace();
  Id Element =
      B.emit(Untyped ? Op::OpUntypedAccessChainKHR : Op::OpAccessChain,
             pointerType(Space, type(componentType(Matrix))), Operands);
  return emitSpaceCast(Element, Space,
                       Call.getType()->getPointerAddressSpace());
}

Id Emitter::scaleStride(const Value *Stride, uint64_t Factor) {
  unsigned Bits = Stride->getType()->getIntegerBitWidth();
  if (auto *Fixed = dyn_cast<ConstantInt>(Stride)) {
    uint64_t Scaled = Fixed->getLimitedValue() * Factor;
    return B.number(B.intType(Bits <= 32 && isUInt<31>(Scaled) ? 32 : 64),
                    Scaled);
  }
  // In bytes it may be as large as an address.
  Id Result = value(Stride),
     Type = B.intType(Bits <= 32 ? DL.getPointerSizeInBits() : 64);
  if (M.typeOf(Result) != Type)
    Result = B.emit(Op::OpUConvert, Type, Result);
  Result = B.emit(Op::OpIMul, Type, {Result, B.number(Type, Factor)});
  B.decorate(Result, spv::Decoration::NoUnsignedWrap);
  return Result;
}

/// Sets the pointer and the stride so that rows are where the call has them.
void Emitter::addressMatrix(const CallInst &Call, const Builtin &What,
                            MutableArrayRef<Id> Operands) {
  const Value *Pointer = Call.getArgOperand(0);
  Type *Byte = Type::getInt8Ty(Call.getContext());
  Type *Unit = What.Parameters[0].Pointee;
  if (!Unit || asMatrix(Unit)) {
    Type *Addressed = addressedType(Pointer);
    Unit = Addressed ? firstLeaf(Addressed) : nullptr;
  }
  if (!Unit || (!isNumberOrVector(Unit) && !Unit->isStructTy())) {
    TargetExtType *Matrix = movedMatrix(Call.getFunctionType());
    Unit = Matrix ? componentType(Matrix) : Byte;
  }
  // SPIR-V wants a number or a vector here, where C++ may have a class.
  uint64_t UnitSize = DL.getTypeAllocSize(Unit);
  Type *Pointee = firstLeaf(Unit);
  if (Untyped || !isNumberOrVector(Pointee) ||
      UnitSize % DL.getTypeAllocSize(Pointee))
    Pointee = Byte;
  Operands[0] = pointerTo(Pointer, Pointee);

  unsigned Index = *strideIndex(*What.Entry);
  uint64_t Factor = UnitSize / DL.getTypeAllocSize(Pointee);
  if (Index >= Operands.size())
    return;
  if (!Call.getArgOperand(Index)->getType()->isIntegerTy())
    refuse("a stride of type " +
           typeName(Call.getArgOperand(Index)->getType()));
  else if (Factor != 1)
    Operands[Index] = scaleStride(Call.getArgOperand(Index), Factor);
}

/// Appends the operands that \p Entry asks for, from argument \p Next on.
/// \p Operands holds the ids that differ from an argument's own.
void Emitter::layOut(const CallInst &Call, const GrammarEntry &Entry,
                     ArrayRef<Id> Operands, size_t &Next, Words &Out) {
  using spirv::Quantifier;
  StringRef Name = baseName(Call.getCalledFunction()->getName());
  auto Take = [&](const spirv::OperandInfo &Operand) {
    if (Next == Operands.size())
      return Problem.report("'" + Name + "' has too few arguments");
    const Value *Argument = Call.getArgOperand(Next);
    Id Replacement = Operands[Next++];
    if (Operand.isId())
      return Out.add(Replacement ? Replacement : plain(Argument));
    auto *Literal = dyn_cast<ConstantInt>(Argument);
    if (!Literal)
      return Problem.report("argument " + Twine(Next) + " of '" + Name +
                            "' must be a constant");
    uint32_t Word = Literal->getLimitedValue();
    if (Operand.Kind == spirv::OperandKind::Literal)
      return Out.add(Word);
    layOutEnumerants(Call, Operand, Word, Operands, Next, Out);
  };
  for (const spirv::OperandInfo &Operand : Entry.Operands) {
    if (Operand.Count == Quantifier::One || Next != Operands.size())
      Take(Operand);
    while (Operand.Count == Quantifier::Many && Next != Operands.size())
      Take(Operand);
  }
}

void Emitter::layOutEnumerants(const CallInst &Call,
                               const spirv::OperandInfo &Operand, uint32_t Word,
                               ArrayRef<Id> Operands, size_t &Next,
                               Words &Out) {
  const spirv::Enumeration &Kind = spirv::enumeration(Operand);
  size_t Position = Out.size();
  Out.add(Word);
  if (Operand.Kind == spirv::OperandKind::Enum) {
    if (const GrammarEntry *Choice = Kind.find(Word))
      require(*Choice);
    else
      refuse("the " + Kind.Name + " " + Twine(Word));
    return;
  }
  for (; Word; Word &= Word - 1) {
    const GrammarEntry *Bit = Kind.find(Word & -Word);
    if (!Bit)
      continue;
    // In OpenCL's memory model, barriers alone make every access visible.
    Words Dropped;
    bool IsVulkan = Bit->Capability == Capability::VulkanMemoryModel;
    if (IsVulkan)
      Out[Position] &= ~Bit->Value;
    else
      require(*Bit);
    layOut(Call, *Bit, Operands, Next, IsVulkan ? Dropped : Out);
  }
}

void Emitter::require(const GrammarEntry &Entry) {
  // Only the bit instructions name Shader first; kernels have their own way.
  if (Entry.Capability)
    B.capability(Entry.Capability == Capability::Shader
                     ? Capability::BitInstructions
                     : *Entry.Capability);
}

/// The capabilities that depend on types and masks.
void Emitter::requireForOperands(const CallInst &Call,
                                 const GrammarEntry &Entry,
                                 const Words &Operands) {
  auto Opcode = Op(Entry.Value);
  auto RequireNamed = [&](const Twine &Name) {
    if (const GrammarEntry *Found =
            spirv::enumeration("Capability").find(Name.str()))
      B.capability(Capability(Found->Value));
  };
  if (isAtomic(Opcode)) {
    Type *T = requiredPointee(Entry, Call.getType(),
                              to_vector_of<Value *>(Call.args()));
    if (!T->isIntegerTy() && !T->isFloatingPointTy())
      refuse("an atomic operation on " + typeName(T));
    if (T->isIntegerTy(64))
      B.capability(Capability::Int64Atomics);
    if (Entry.Name.ends_with("EXT"))
      return RequireNamed(
          "AtomicFloat" + Twine(T->getScalarSizeInBits()) +
          (Opcode == Op::OpAtomicFAddEXT ? "AddEXT" : "MinMaxEXT"));
  }
  require(Entry);
  if (Opcode == Op::OpDot && Call.getType()->isBFloatTy())
    B.capability(Capability::BFloat16DotProductKHR);
  if (Entry.Capability == Capability::DotProduct) {
    B.capability(Capability::DotProductInputAll);
    B.capability(Capability::DotProductInput4x8BitPacked);
  }
  if (Entry.Capability == Capability::GroupUniformArithmeticKHR)
    B.capability(Capability::Groups);

  uint32_t Mask =
      Opcode == Op::OpCooperativeMatrixMulAddKHR && Operands.size() > 3
          ? Operands[3]
          : 0;
  constexpr uint32_t TF32Components = 0x20, BFloat16Components = 0x1C0;
  bool OnMatrix = asMatrix(Call.getType());
  if (Mask & TF32Components || (OnMatrix && Opcode == Op::OpRoundFToTF32INTEL))
    RequireNamed("CooperativeMatrixTF32ComponentTypeINTEL");
  if (Mask & BFloat16Components ||
      (OnMatrix && Entry.Capability == Capability::BFloat16ConversionINTEL))
    RequireNamed("CooperativeMatrixBFloat16ComponentTypeINTEL");
}

/// What is wrong with the matrices of a call, if anything.
static StringRef matrixFault(const CallInst &Call, const GrammarEntry &Entry) {
  if (!Entry.Name.contains("Matrix") || Entry.Name.contains("Prefetch"))
    return "";
  if (!movedMatrix(Call.getFunctionType()))
    return "has no matrix operand or result";
  if (std::optional<unsigned> Stride = strideIndex(Entry);
      Stride == Call.arg_size() && Entry.Name.ends_with("KHR"))
    if (auto *Layout = dyn_cast<ConstantInt>(Call.getArgOperand(*Stride - 1));
        Layout && Layout->getValue().ult(2))
      return "needs a stride for a row-major or column-major layout";
  if (Op(Entry.Value) != Op::OpCooperativeMatrixMulAddKHR)
    return "";
  SmallVector<std::pair<unsigned, unsigned>, 4> Sizes; // Result, A, B, C.
  for (Type *T : Call.getFunctionType()->subtypes().take_front(4))
    if (TargetExtType *Matrix = asMatrix(T))
      Sizes.emplace_back(Matrix->getIntParameter(1),
                         Matrix->getIntParameter(2));
  bool Fit = Sizes.size() == 4 && Sizes[0] == Sizes[3] &&
             Sizes[1].second == Sizes[2].first &&
             Sizes[0] == std::pair(Sizes[1].first, Sizes[2].second);
  return Fit ? "" : "needs matrices of M x K, K x N and M x N, and gives M x N";
}

Id Emitter::emitOperation(const CallInst &Call, const Builtin &What) {
  const GrammarEntry &Entry = *What.Entry;
  bool IsOpenCL = What.Kind == Builtin::OpenCL;
  Op Opcode = IsOpenCL ? Op::OpExtInst : Op(Entry.Value);
  SmallVector<Value *> Arguments(Call.args());
  SmallVector<Id> Replacements(Arguments.size());
  if (strideIndex(Entry) && !Arguments.empty() &&
      What.Parameters.size() == Arguments.size())
    addressMatrix(Call, What, Replacements);
  for (auto [Index, Argument] : enumerate(Arguments)) {
    if (Opcode == Op::OpCooperativeMatrixLengthKHR)
      Replacements[Index] = type(Argument->getType());
    if (Replacements[Index] || !Argument->getType()->isPointerTy() ||
        Opcode == Op::OpGenericCastToPtrExplicit)
      continue;
    Type *Pointee = requiredPointee(Entry, Call.getType(), Arguments);
    if (!Pointee && Index < What.Parameters.size())
      Pointee = What.Parameters[Index].Pointee;
    if (!Pointee)
      Pointee = addressedType(Argument);
    if (!Pointee)
      Pointee = Type::getInt8Ty(Call.getContext());
    // These are defined on typed pointers alone.
    unsigned Space = Argument->getType()->getPointerAddressSpace();
    if (Entry.Name == "printf" && !Index && Space != ConstantSpace)
      refuse("a printf format outside the constant address space");
    Replacements[Index] =
        IsOpenCL || Entry.Name.starts_with("OpAtomicFlag") ||
                Entry.Name.ends_with("ApplyFunctionINTEL")
            ? valueAs(Argument,
                      B.pointerType(storageClass(Space), storedType(Pointee)))
            : pointerTo(Argument, Pointee);
  }

  Words Operands;
  if (IsOpenCL)
    Operands = {B.importSet("OpenCL.std"), Entry.Value};
  size_t Next = 0;
  layOut(Call, Entry, Replacements, Next, Operands);
  StringRef Name = baseName(Call.getCalledFunction()->getName());
  if (StringRef Fault = matrixFault(Call, Entry); !Fault.empty())
    Problem.report("'" + Name + "' " + Fault);
  if (Next != Arguments.size())
    Problem.report("'" + Name + "' has too many arguments");
  if (!IsOpenCL && Entry.HasResult == Call.getType()->isVoidTy())
    Problem.report("'" + Name + "' cannot return " + typeName(Call.getType()));
  if (Problem)
    return 0;
  if (!IsOpenCL)
    requireForOperands(Call, Entry, Operands);
  if (!IsOpenCL && !Entry.HasResult) {
    B.emitVoid(Opcode, Operands);
    return 0;
  }

  Id Result = B.emit(Opcode, type(Call.getType()), Operands);
  if (What.Saturates)
    B.decorate(Result, spv::Decoration::SaturatedConversion);
  if (What.Rounding)
    B.decorate(Result, spv::Decoration::FPRoundingMode, What.Rounding->Value);
  return Result;
}

} // namespace dxc::bridge
