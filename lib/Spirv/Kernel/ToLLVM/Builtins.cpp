// What LLVM has no instruction for becomes a call to a __spirv_ function.
#include "Spirv/Core/Operands.h"
#include "Spirv/Kernel/ToLLVM/Translator.h"

using namespace llvm;
using spv::Decoration;

namespace dxc::bridge {

CallInst *Translator::call(StringRef Name, Type *Result,
                           ArrayRef<Value *> Arguments,
                           ArrayRef<Parameter> Parameters) {
  auto Types = map_to_vector(Arguments, [](Value *V) { return V->getType(); });
  auto Plain = map_to_vector(Types, [](Type *T) { return Parameter{T}; });
  if (Parameters.empty())
    Parameters = Plain;
  auto *Signature = FunctionType::get(Result, Types, /*isVarArg=*/false);
  std::string Symbol = mangle(("__spirv_" + Name).str(), Parameters);
  Function *&Callee = Declarations[{Symbol, Signature}];
  if (!Callee) {
    // A mangled name does not hold the result type, so a second one needs it.
    if (Out.getNamedValue(Symbol))
      Symbol = mangle(("__spirv_" + Name + resultSuffix(Result, false)).str(),
                      Parameters);
    Callee =
        Function::Create(Signature, Function::ExternalLinkage, 0, Symbol, &Out);
    Callee->setCallingConv(CallingConv::SPIR_FUNC);
    Callee->setDoesNotThrow();
    if (Name.starts_with("BuiltIn") || Name == "SpecConstant" ||
        (Name.starts_with("ocl_") && none_of(Types, IsaPred<PointerType>))) {
      Callee->setDoesNotAccessMemory();
      Callee->setWillReturn();
    } else {
      Callee->setConvergent();
    }
  }
  CallInst *Call = B.CreateCall(Callee, Arguments);
  Call->setCallingConv(CallingConv::SPIR_FUNC);
  return Call;
}

Value *Translator::readBuiltIn(Inst Variable) {
  uint32_t Which =
      decorationWord(Variable.result(), Decoration::BuiltIn).value_or(~0U);
  std::string Name = spirv::enumeration("BuiltIn").nameOf(Which);
  Type *Native = builtInType(spv::BuiltIn(Which),
                             Out.getDataLayout().getIntPtrType(Context));
  Type *T = type(variableContents(Variable));
  if (!Native)
    return refuse("the built-in " + Name);
  if (!T->isIntOrIntVectorTy() || numMembers(T) != numMembers(Native))
    return mismatch();
  // Vulkan's are 32 bits wide where a kernel's are size_t.
  Name.insert(0, "BuiltIn");
  if (numMembers(T) != 3)
    return B.CreateZExtOrTrunc(call(Name, Native, {}), T);
  Value *Result = PoisonValue::get(T);
  for (uint32_t Axis = 0; Axis != 3; ++Axis) {
    Value *Read = call(Name, Native->getScalarType(), B.getInt32(Axis));
    Result =
        insert(Result, B.CreateZExtOrTrunc(Read, T->getScalarType()), Axis);
  }
  MaybeUnused.emplace_back(Result);
  return Result;
}

/// A private copy, for uses other than a load of the whole.
Value *Translator::builtInVariable(Inst Variable) {
  Value *Contents = readBuiltIn(Variable);
  if (!Contents)
    return nullptr;
  Value *Copy = B.CreateAlloca(Contents->getType());
  B.CreateStore(Contents, Copy);
  return Copy;
}

/// Vulkan's scopes and semantics, as a kernel says them.
Value *Translator::kernelOperand(Id Operand, spirv::OperandKind Kind) {
  using Mask = spv::MemorySemanticsMask;
  if (!IsVulkan || (Kind != spirv::OperandKind::ScopeId &&
                    Kind != spirv::OperandKind::SemanticsId))
    return value(Operand);
  uint32_t Word = number(Operand, "a scope or memory semantics");
  if (Kind == spirv::OperandKind::ScopeId)
    return B.getInt32(spv::Scope(Word) == spv::Scope::QueueFamily
                          ? uint32_t(spv::Scope::Device)
                          : Word);
  if (Word & uint32_t(Mask::UniformMemory))
    Word |= uint32_t(Mask::CrossWorkgroupMemory);
  return B.getInt32(Word & ~uint32_t(Mask::UniformMemory | Mask::OutputMemory |
                                     Mask::MakeAvailable | Mask::MakeVisible |
                                     Mask::Volatile));
}

/// Null unless \p Stride is plainly a multiple of \p Divisor.
Value *Translator::divideExactly(Value *Stride, uint64_t Divisor) {
  Type *T = Stride->getType();
  if (auto *Fixed = dyn_cast<ConstantInt>(Stride))
    return Fixed->getZExtValue() % Divisor
               ? nullptr
               : ConstantInt::get(T, Fixed->getZExtValue() / Divisor);
  auto *Product = dyn_cast<BinaryOperator>(Stride);
  auto *Right =
      Product ? dyn_cast<ConstantInt>(Product->getOperand(1)) : nullptr;
  if (!Right || !isPowerOf2_64(Divisor) ||
      Log2_64(Divisor) >= Right->getBitWidth())
    return nullptr;
  uint64_t Factor = Product->getOpcode() == Instruction::Mul
                        ? Right->getZExtValue()
                    : Product->getOpcode() == Instruction::Shl
                        ? uint64_t(1) << Right->getLimitedValue(63)
                        : 1;
  if (Factor % Divisor)
    return nullptr;
  if (Factor != Divisor || !Product->hasNoUnsignedWrap())
    return B.CreateExactUDiv(Stride, ConstantInt::get(T, Divisor));
  MaybeUnused.emplace_back(Product);
  return Product->getOperand(0);
}

/// Returns the pointee to mangle, and makes the stride count it.
Type *Translator::addressMatrix(Inst I, unsigned StrideIndex,
                                MutableArrayRef<Value *> Arguments) {
  const DataLayout &DL = Out.getDataLayout();
  auto SizeOf = [&](Type *T) -> uint64_t {
    return IsVulkan ? DL.getTypeStoreSize(T) : DL.getTypeAllocSize(T);
  };
  Id Declared = pointeeOf(I.operand(0));
  bool IsTyped = M.definition(M.typeOf(I.operand(0))).is(Op::OpTypePointer);
  Type *Pointee = Declared ? firstLeaf(type(Declared)) : nullptr;
  if (!Pointee || !isNumberOrVector(Pointee)) {
    SmallVector<Type *> Types =
        map_to_vector(Arguments, [](Value *V) { return V->getType(); });
    TargetExtType *Matrix = movedMatrix(FunctionType::get(
        I.type() ? type(I.type()) : B.getVoidTy(), Types, false));
    Pointee = Matrix ? componentType(Matrix) : B.getInt8Ty();
  }
  if (SizeOf(Pointee) != DL.getTypeAllocSize(Pointee))
    Pointee = Pointee->getScalarType();
  if (StrideIndex >= Arguments.size())
    return Pointee;

  Value *&Stride = Arguments[StrideIndex];
  if (!Stride->getType()->isIntegerTy() ||
      (IsTyped && !type(Declared)->isSized()))
    return mismatch();
  uint64_t Unit = !IsTyped                       ? 1
                  : type(Declared)->isVectorTy() ? SizeOf(type(Declared))
                                                 : info(Declared).Size;
  if (Unit % SizeOf(Pointee)) {
    if (Value *Divided =
            IsTyped ? nullptr : divideExactly(Stride, SizeOf(Pointee))) {
      Stride = Divided;
      return Pointee;
    }
    Pointee = B.getInt8Ty();
  }
  if (uint64_t Factor = Unit / SizeOf(Pointee); Factor != 1)
    Stride =
        B.CreateMul(B.CreateZExt(Stride, B.getInt64Ty()), B.getInt64(Factor));
  return Pointee;
}

/// Types do not say whether an integer is signed, but some names do.
static bool takesUnsigned(StringRef Name) {
  return Name.starts_with("u_") || Name.starts_with("OpUConvert") ||
         Name.contains("ConvertUTo") || Name.ends_with("UMin") ||
         Name.ends_with("UMax");
}

SmallVector<Parameter>
Translator::describeArguments(const GrammarEntry &Entry, Type *Result,
                              ArrayRef<Id> Operands,
                              ArrayRef<Value *> Arguments) {
  bool IsVectorAccess =
      Entry.Name.starts_with("vload") || Entry.Name.starts_with("vstore");
  SmallVector<Parameter> Parameters;
  for (auto [Index, Argument] : enumerate(Arguments)) {
    Parameter &P = Parameters.emplace_back(Parameter{Argument->getType()});
    bool IsData = Index >= Entry.Operands.size() ||
                  Entry.Operands[Index].Kind == spirv::OperandKind::Id;
    P.IsUnsigned = IsVectorAccess
                       ? Index + 1 < Arguments.size() &&
                             Arguments[Index + 1]->getType()->isPointerTy()
                       : IsData && takesUnsigned(Entry.Name);
    if (!P.Ty->isPointerTy())
      continue;
    P.IsConst = Entry.Name.starts_with("vload");
    P.Pointee = requiredPointee(Entry, Result, Arguments);
    if (Id Declared = pointeeOf(Operands[Index]); Declared && !P.Pointee)
      P.Pointee = type(Declared);
    if (P.Pointee && !P.Pointee->isSized())
      P.Pointee = nullptr;
  }
  return Parameters;
}

std::string Translator::builtinName(Inst I, const GrammarEntry &Entry) {
  StringRef Bare = Entry.Name.drop_front(strlen("Op"));
  std::string Name = Bare.str();
  if (isConversion(I.opcode()) || Bare == "SubgroupBlockReadINTEL" ||
      (I.type() && strideIndex(Entry)))
    Name += resultSuffix(type(I.type()),
                         Bare.ends_with("ToU") || Bare == "UConvert");
  if (decoration(I.result(), Decoration::SaturatedConversion))
    Name += "_sat";
  if (auto Mode = decorationWord(I.result(), Decoration::FPRoundingMode))
    Name +=
        "_" +
        StringRef(spirv::enumeration("FPRoundingMode").nameOf(*Mode)).lower();
  return Name;
}

Value *Translator::instructionCall(Inst I) {
  if (!hasCallForm(I.opcode()))
    return refuse("this instruction");
  const GrammarEntry &Entry = *spirv::findOpcode(I.opcode());
  Type *Result = I.type() ? type(I.type()) : B.getVoidTy();
  if (I.type() && !Result->isSized())
    return mismatch();
  if (I.is(Op::OpCooperativeMatrixLengthKHR)) {
    Type *Matrix = asMatrix(type(I.operand(0)));
    return Matrix ? call("CooperativeMatrixLengthKHR", Result,
                         Constant::getNullValue(Matrix))
                  : mismatch();
  }

  SmallVector<Value *> Arguments;
  for (uint32_t Word : I.operands())
    Arguments.push_back(B.getInt32(Word));
  spirv::forEachId(M, I, [&](size_t Index, bool Certain) {
    if (!Certain)
      refuse("an operand of an unknown kind");
    // What follows the memory operands of a matrix is their scope.
    auto Kind = Index < Entry.Operands.size() ? Entry.Operands[Index].Kind
                : strideIndex(Entry)          ? spirv::OperandKind::ScopeId
                                              : spirv::OperandKind::Id;
    Arguments[Index] = kernelOperand(I.operand(Index), Kind);
  });
  if (Problem)
    return nullptr;

  std::optional<unsigned> Stride = strideIndex(Entry);
  Type *Pointee = Stride && pointer(I.operand(0))
                      ? addressMatrix(I, *Stride, Arguments)
                      : nullptr;
  if (Stride && *Stride < Arguments.size() && isVolatile(I.operand(0))) {
    size_t Mask = *Stride + 1;
    uint32_t Given = Mask < I.operands().size() ? I.operand(Mask) : 0;
    Arguments.resize(std::max(Arguments.size(), Mask + 1));
    Arguments[Mask] =
        B.getInt32(Given | uint32_t(spv::MemoryAccessMask::Volatile));
  }
  SmallVector<Parameter> Parameters =
      describeArguments(Entry, Result, I.operands(), Arguments);
  if (Pointee)
    Parameters[0].Pointee = Pointee;
  return call(builtinName(I, Entry), Result, Arguments, Parameters);
}

/// The OpenCL.std instruction that can stand for one of GLSL.std.450.
static std::string openCLName(StringRef GLSLName) {
  static constexpr StringLiteral SameButForCase[] = {
      "Round",     "Trunc", "FAbs",   "Floor", "Ceil",     "Radians",
      "Degrees",   "Sin",   "Cos",    "Tan",   "Asin",     "Acos",
      "Atan",      "Sinh",  "Cosh",   "Tanh",  "Asinh",    "Acosh",
      "Atanh",     "Atan2", "Pow",    "Exp",   "Log",      "Exp2",
      "Log2",      "Sqrt",  "FMin",   "FMax",  "FClamp",   "Step",
      "Fma",       "Ldexp", "Length", "Cross", "Distance", "Normalize",
      "SmoothStep"};
  if (is_contained(SameButForCase, GLSLName))
    return GLSLName.lower();
  return StringSwitch<std::string>(GLSLName)
      .Case("RoundEven", "rint")
      .Case("InverseSqrt", "rsqrt")
      .Case("FSign", "sign")
      .Case("FMix", "mix")
      .Case("NMin", "fmin")
      .Case("NMax", "fmax")
      .Case("NClamp", "fclamp")
      .Case("SAbs", "s_abs")
      .Case("SMin", "s_min")
      .Case("SMax", "s_max")
      .Case("SClamp", "s_clamp")
      .Case("UMin", "u_min")
      .Case("UMax", "u_max")
      .Case("UClamp", "u_clamp")
      .Default("");
}

Value *Translator::extendedCall(Inst I) {
  std::string Set = instructionSet(I);
  if (Set != "OpenCL.std" && Set != "GLSL.std.450")
    return refuse("the instruction set '" + Set + "'");
  std::string Name = spirv::enumeration(Set).nameOf(I.operand(1));
  const GrammarEntry *Entry =
      spirv::enumeration("OpenCL.std")
          .find(Set == "OpenCL.std" ? Name : openCLName(Name));
  if (!Entry)
    return refuse(Set + " " + Name);

  ArrayRef<uint32_t> Operands = I.operands().drop_front(2);
  Type *Result = type(I.type());
  if (Entry->Name == "printf" ? Operands.empty()
                              : Operands.size() != Entry->Operands.size())
    return invalid(Name + " has the wrong number of operands");
  SmallVector<Value *> Arguments;
  for (auto [Index, Word] : enumerate(Operands))
    Arguments.push_back(Index >= Entry->Operands.size() ||
                                Entry->Operands[Index].isId()
                            ? value(Word)
                            : B.getInt32(Word));
  if (Problem || !(Result->isVoidTy() || isNumberOrVector(Result)))
    return mismatch();
  Name = ("ocl_" + Entry->Name).str();
  if (Entry->Name.starts_with("vload"))
    Name += resultSuffix(Result, false);
  return call(Name, Result, Arguments,
              describeArguments(*Entry, Result, Operands, Arguments));
}

} // namespace dxc::bridge
