// From an op and its overload types to a declaration, and back.
#include "DXIL/OpSignatures.h"
#include "DXIL/ImportedForm.h"
#include "Support/Error.h"
#include "dxc/DXIL/Ops.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace dxc;

static constexpr unsigned NodeRecordAddressSpace = 6;

static Type *parseScalar(LLVMContext &Context, StringRef Name) {
  using Getter = Type *(*)(LLVMContext &);
  unsigned Bits = StringSwitch<unsigned>(Name)
                      .Case("i32", 32)
                      .Case("i1", 1)
                      .Case("i8", 8)
                      .Case("i16", 16)
                      .Case("i64", 64)
                      .Default(0);
  if (Bits)
    return IntegerType::get(Context, Bits);
  Getter Get = StringSwitch<Getter>(Name)
                   .Case("f32", Type::getFloatTy)
                   .Case("void", Type::getVoidTy)
                   .Case("f16", Type::getHalfTy)
                   .Case("f64", Type::getDoubleTy)
                   .Default(nullptr);
  return Get ? Get(Context) : nullptr;
}

/// How an overload type is spelled at the end of a declaration's name.
static std::string mangle(Type *T) {
  if (T->isFloatTy())
    return "f32";
  if (T->isIntegerTy(32))
    return "i32";
  if (auto *Pointer = dyn_cast<TypedPointerType>(T))
    return mangle(Pointer->getElementType());
  if (isMatrixType(T))
    return ("m" + getObjectName(T).drop_front(MatrixTypePrefix.size())).str();
  if (isObjectType(T))
    return getObjectName(T).str();
  if (auto *Struct = dyn_cast<StructType>(T))
    return Struct->isLiteral() ? "?" : Struct->getName().str();
  if (auto *Vector = dyn_cast<FixedVectorType>(T))
    return "v" + utostr(Vector->getNumElements()) +
           mangle(Vector->getElementType());
  if (T->isIntegerTy() || T->isFloatingPointTy())
    return (T->isIntegerTy() ? "i" : "f") + utostr(T->getScalarSizeInBits());
  return "?";
}

static Type *getStruct(StringRef Suffix, ArrayRef<Type *> Fields) {
  LLVMContext &Context = Fields[0]->getContext();
  SmallString<32> Name = {"dx.types.", Suffix};
  StructType *Known = StructType::getTypeByName(Context, Name);
  if (Known && Known->elements() == Fields)
    return Known;
  return StructType::create(Context, Fields, Name);
}

static Type *getCBufferRow(const Module &M, Type *T) {
  // Without native 16-bit types, the layout pads them to 32 bits.
  unsigned Count = T->getScalarSizeInBits() == 64 ? 2 : 4;
  if (T->getScalarSizeInBits() == 16 &&
      M.getDataLayout().getABITypeAlign(T) == Align(2))
    Count = 8;
  return getStruct("CBufRet." + mangle(T) + (Count == 8 ? ".8" : ""),
                   SmallVector<Type *, 8>(Count, T));
}

static Type *applyModifier(StringRef Modifier, Type *T) {
  if (Modifier.empty())
    return T;
  if (Modifier == "element")
    return T->getScalarType();
  if (Modifier == "v9")
    return FixedVectorType::get(T, 9);
  if (Modifier == "four")
    return getStruct("four" + mangle(T), {T, T, T, T});
  if (Type *Scalar = parseScalar(T->getContext(), Modifier))
    return T->getWithNewType(Scalar);
  return TypedPointerType::get(T, StringSwitch<unsigned>(Modifier)
                                      .Case("shared", GroupSharedAddressSpace)
                                      .Case("record", NodeRecordAddressSpace)
                                      .Default(0));
}

/// The typed type that \p Spelling, from Ops.def, stands for.
static Type *resolve(const Module &M, StringRef Spelling,
                     ArrayRef<Type *> Overloads) {
  LLVMContext &Context = M.getContext();
  if (Spelling.front() == '$')
    return applyModifier(Spelling.substr(3), Overloads[Spelling[1] - '0']);
  if (Type *Scalar = parseScalar(Context, Spelling))
    return Scalar;

  Type *I32 = Type::getInt32Ty(Context), *F32 = Type::getFloatTy(Context);
  if (Spelling.ends_with("Handle") || Spelling == "HitObject")
    return getObjectType(Context, SmallString<32>{"dx.types.", Spelling});
  if (Spelling == "ResRet") {
    SmallVector<Type *, 5> Fields(Overloads[0]->isVectorTy() ? 1 : 4,
                                  Overloads[0]);
    Fields.push_back(I32);
    return getStruct("ResRet." + mangle(Overloads[0]), Fields);
  }
  if (Spelling == "CBufRet")
    return getCBufferRow(M, Overloads[0]);
  if (Spelling == "v2i32")
    return FixedVectorType::get(I32, 2);
  if (Spelling == "ptr")
    return TypedPointerType::get(F32, 0);
  if (Spelling == "Dimensions" || Spelling == "fouri32")
    return getStruct(Spelling, {I32, I32, I32, I32});
  if (Spelling == "ResBind")
    return getStruct(Spelling, {I32, I32, I32, Type::getInt8Ty(Context)});
  if (Spelling == "SamplePos")
    return getStruct(Spelling, {F32, F32});
  if (Spelling == "i32c")
    return getStruct(Spelling, {I32, Type::getInt1Ty(Context)});
  assert(is_contained<StringRef>({"twoi32", "splitdouble", "ResourceProperties",
                                  "NodeInfo", "NodeRecordInfo"},
                                 Spelling) &&
         "Ops.def names an unknown type");
  return getStruct(Spelling, {I32, I32});
}

static FunctionType *getSignature(const Module &M, const OpInfo &Op,
                                  ArrayRef<Type *> Overloads) {
  SmallVector<Type *, 16> Parameters = {Type::getInt32Ty(M.getContext())};
  for (const OpOperand &Operand : Op.operands())
    Parameters.push_back(resolve(M, Operand.Type, Overloads));
  return FunctionType::get(resolve(M, Op.Result, Overloads), Parameters, false);
}

FunctionType *dxc::getOpType(const Module &M, const OpInfo &Op,
                             ArrayRef<Type *> Overloads) {
  return cast<FunctionType>(toOpaqueType(getSignature(M, Op, Overloads)));
}

std::string dxc::getOpName(const OpInfo &Op, ArrayRef<Type *> Overloads) {
  std::string Name = "dx.op.";
  Name += Op.Class;
  for (Type *T : Overloads)
    Name.append(1, '.').append(mangle(T));
  return Name;
}

Function *dxc::declareOp(Module &M, OpCode Code, ArrayRef<Type *> Overloads) {
  const OpInfo &Op = getOpInfo(Code);
  std::string Name = getOpName(Op, Overloads);
  if (needsConvergentTwin(Op))
    Name += ConvergentSuffix;
  Function *F = M.getFunction(Name);
  if (F && F->arg_size() == Op.NumOperands)
    return F;
  FunctionType *Typed = getSignature(M, Op, Overloads);
  F = Function::Create(cast<FunctionType>(toOpaqueType(Typed)),
                       GlobalValue::ExternalLinkage, Name, M);
  setTypedType(*F, Typed);
  protectOpDeclaration(*F, Op);
  return F;
}

CallInst *dxc::createOp(IRBuilderBase &Builder, OpCode Code,
                        ArrayRef<Type *> Overloads, ArrayRef<Value *> Operands,
                        const Twine &Name) {
  SmallVector<Value *, 16> Arguments = {Builder.getInt32(uint32_t(Code))};
  append_range(Arguments, Operands);
  return Builder.CreateCall(
      declareOp(*Builder.GetInsertBlock()->getModule(), Code, Overloads),
      Arguments, Name);
}

/// Fills in the overload type that \p Spelling takes from \p Actual, if any.
static void deduce(StringRef Spelling, Type *Actual,
                   MutableArrayRef<Type *> Overloads) {
  bool IsRow = Spelling == "ResRet" || Spelling == "CBufRet";
  if (!IsRow && Spelling.front() != '$')
    return;
  StringRef Modifier = IsRow ? "four" : Spelling.substr(3);
  Type *&Slot = Overloads[IsRow ? 0 : Spelling[1] - '0'];
  if (Slot || is_contained({"element", "i1", "i32"}, Modifier))
    return;
  if (Modifier.empty())
    Slot = Actual;
  else if (Actual->getNumContainedTypes())
    Slot = Actual->getContainedType(0);
}

static bool isAllowed(Type *T, StringRef Choices) {
  std::string Word = mangle(T->getScalarType());
  if (T->isVectorTy())
    Word = "<" + Word + ">";
  return any_of(split(Choices, ' '), [&](StringRef Choice) {
    if (Choice == "pointer" || isa<TypedPointerType>(T))
      return Choice == "pointer" && isa<TypedPointerType>(T);
    if (Choice == "matrix")
      return isMatrixType(T);
    if (Choice == "struct" || Choice == "object")
      return isObjectType(T) || T->isStructTy();
    return Choice == Word && T->getScalarSizeInBits() != 0;
  });
}

static SmallVector<StringRef, 4> getChoices(const OpInfo &Op) {
  SmallVector<StringRef, 4> Choices;
  Op.Overloads.split(Choices, ", ", -1, /*KeepEmpty=*/false);
  return Choices;
}

static Error reportNoOverload(const OpInfo &Op, Type *T, StringRef Allowed) {
  return makeError("{0} has no overload for {1}\nnote: it takes {2}", Op.Name,
                   mangle(T), Allowed);
}

Expected<SmallVector<Type *, 4>>
dxc::chooseOverloads(LLVMContext &Context, const OpInfo &Op,
                     ArrayRef<Type *> Given, ArrayRef<Type *> OperandTypes) {
  SmallVector<StringRef, 4> Choices = getChoices(Op);
  if (Given.size() > Choices.size())
    return makeError("{0} takes {1} overload types, not {2}", Op.Name,
                     Choices.size(), Given.size());
  SmallVector<Type *, 4> Overloads(Given);
  Overloads.resize(Choices.size());
  for (auto [Operand, Actual] : zip_equal(Op.operands(), OperandTypes))
    if (Actual && !Actual->isPointerTy())
      deduce(Operand.Type, Actual, Overloads);
  for (auto [T, Allowed] : zip(Overloads, Choices)) {
    if (!T)
      T = parseScalar(Context, Allowed);
    if (!T)
      return makeError("no operand shows which overload of {0} is meant\n"
                       "note: give overload() one of: {1}",
                       Op.Name, Allowed);
    if (!isAllowed(T, Allowed))
      return reportNoOverload(Op, T, Allowed);
  }
  return Overloads;
}

static Error reportMismatch(const OpInfo &Op, const Function &F) {
  return makeError("@{0} does not have the signature of {1}\n"
                   "note: that is {2} (i32 opcode{3}{4})",
                   getDxilName(F), Op.Name, Op.Result,
                   Op.Operands.empty() ? "" : ", ", Op.Operands);
}

/// \p IsStrict allows only the overloads of the table.
static Expected<SmallVector<Type *, 4>>
matchSignature(const OpInfo &Op, const Function &F, bool IsStrict) {
  auto *Typed = cast_or_null<FunctionType>(getTypedType(F));
  if (!Typed || Typed->getNumParams() != Op.NumOperands)
    return reportMismatch(Op, F);

  SmallVector<StringRef, 4> Choices = getChoices(Op);
  SmallVector<Type *, 4> Overloads(Choices.size());
  for (auto [Operand, Actual] :
       zip(Op.operands(), Typed->params().drop_front()))
    deduce(Operand.Type, Actual, Overloads);
  deduce(Op.Result, Typed->getReturnType(), Overloads);

  for (auto [T, Allowed] : zip(Overloads, Choices)) {
    // A few ops have an overload that only their name shows.
    if (!T)
      T = parseScalar(F.getContext(), getDxilName(F).rsplit('.').second);
    if (!T)
      return reportMismatch(Op, F);
    // A later DXC may have an op for more kinds of number.
    bool IsNewNumber = !IsStrict && T->getScalarSizeInBits() &&
                       Allowed.find_first_of("0123456789") != StringRef::npos;
    if (!IsNewNumber && !isAllowed(T, Allowed))
      return reportNoOverload(Op, T, Allowed);
  }
  if (Typed != getSignature(*F.getParent(), Op, Overloads))
    return reportMismatch(Op, F);
  return Overloads;
}

Error dxc::checkOpShape(const OpInfo &Op, const Function &F) {
  return matchSignature(Op, F, /*IsStrict=*/false).takeError();
}

Expected<SmallVector<Type *, 4>> dxc::getOverloads(const OpInfo &Op,
                                                   const Function &F) {
  SmallVector<Type *, 4> Overloads;
  if (Error E = matchSignature(Op, F, /*IsStrict=*/true).moveInto(Overloads))
    return E;
  StringRef Name = getDxilName(F);
  // A linker renames structs, and DXC renames their overloads when it loads.
  if (none_of(Overloads,
              IsaPred<StructType, TargetExtType, TypedPointerType>) &&
      Name != getOpName(Op, Overloads))
    return makeError("@{0} is misnamed for its signature\nnote: call it @{1}",
                     Name, getOpName(Op, Overloads));
  return Overloads;
}
