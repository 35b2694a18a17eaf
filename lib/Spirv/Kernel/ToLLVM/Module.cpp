// Annotations, globals, functions and entry points.
#include "Spirv/Kernel/Kernels.h"
#include "Spirv/Kernel/ToLLVM/Translator.h"
#include "Support/Error.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/Verifier.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using dxc::spirv::Section;
using spv::Decoration;
using spv::StorageClass;

namespace dxc::bridge {

static std::string describe(spirv::Instruction I) {
  std::string Name = spirv::opcodeName(I.opcode());
  return I.result() ? "%" + std::to_string(I.result()) + " = " + Name : Name;
}

static MDNode *numberNode(LLVMContext &Context, ArrayRef<uint32_t> Numbers) {
  return MDNode::get(Context,
                     map_to_vector(Numbers, [&](uint32_t Number) -> Metadata * {
                       return ConstantAsMetadata::get(
                           ConstantInt::get(Type::getInt32Ty(Context), Number));
                     }));
}

Translator::Translator(const spirv::Module &M, Module &Out,
                       const Specialization &Chosen)
    : M(M), Out(Out), Chosen(Chosen), Context(Out.getContext()), B(Context) {}

std::nullptr_t Translator::refuse(const Twine &What) {
  Problem.report(What + " is not supported");
  return nullptr;
}

std::nullptr_t Translator::invalid(const Twine &Why) {
  Problem.report(Why +
                 "\nnote: the module is invalid; spirv-val may tell more");
  return nullptr;
}

/// Those that are neither translated nor refused here are promises and hints.
void Translator::checkDecoration(uint32_t Kind) {
  const spirv::Enumeration &Known = spirv::enumeration("Decoration");
  if (!Known.find(Kind) ||
      is_contained({Decoration::ArrayStrideIdEXT, Decoration::OffsetIdEXT,
                    Decoration::MemberOffsetNV, Decoration::BankNV,
                    Decoration::ConditionalINTEL,
                    Decoration::FPMaxErrorDecorationINTEL,
                    Decoration::FunctionDenormModeINTEL,
                    Decoration::FunctionFloatingPointModeINTEL,
                    Decoration::FunctionRoundingModeINTEL,
                    Decoration::GlobalVariableOffsetINTEL},
                   Decoration(Kind)))
    refuse("the decoration " + Known.nameOf(Kind));
}

void Translator::readAnnotations() {
  for (Inst I : M[Section::Names])
    if (I.is(Op::OpName))
      Names[I.operand(0)] = I;
  for (Inst I : M[Section::Annotations]) {
    ArrayRef<uint32_t> Operands = I.operands();
    if (I.is(Op::OpDecorate) || I.is(Op::OpDecorateId))
      checkDecoration(Operands[1]);
    else if (I.is(Op::OpMemberDecorate) || I.is(Op::OpMemberDecorateIdEXT))
      checkDecoration(Operands[2]);
    if (I.is(Op::OpDecorate))
      Decorations[{Operands[0], NoMember}].push_back(Operands.drop_front());
    else if (I.is(Op::OpMemberDecorate))
      Decorations[{Operands[0], Operands[1]}].push_back(Operands.drop_front(2));
    else if (I.is(Op::OpGroupDecorate))
      for (Id Target : Operands.drop_front()) {
        auto Group = Decorations.lookup({Operands[0], NoMember});
        if (M.definition(Target).is(Op::OpDecorationGroup))
          invalid("a decoration group decorates a group");
        else
          Decorations[{Target, NoMember}].append(Group);
      }
    else if (I.is(Op::OpGroupMemberDecorate) || !spirv::findOpcode(I.opcode()))
      refuse(describe(I));
  }
}

std::optional<ArrayRef<uint32_t>>
Translator::decoration(Id Target, Decoration Kind, uint32_t Member) const {
  if (auto Found = Decorations.find({Target, Member});
      Found != Decorations.end())
    for (ArrayRef<uint32_t> Each : Found->second)
      if (Decoration(Each.front()) == Kind)
        return Each.drop_front();
  return std::nullopt;
}

std::optional<uint32_t> Translator::decorationWord(Id Target, Decoration Kind,
                                                   uint32_t Member) const {
  auto Operands = decoration(Target, Kind, Member);
  return Operands ? std::optional(Operands->front()) : std::nullopt;
}

void Translator::nameAndLink(Id Target, GlobalObject &Object, bool IsDefined) {
  auto Linkage = decoration(Target, Decoration::LinkageAttributes);
  if (IsDefined && !Linkage)
    Object.setLinkage(GlobalValue::InternalLinkage);
  else if (IsDefined &&
           spv::LinkageType(Linkage->back()) == spv::LinkageType::LinkOnceODR)
    Object.setLinkage(GlobalValue::LinkOnceODRLinkage);
  else
    Object.setLinkage(GlobalValue::ExternalLinkage);
  if (Linkage)
    return claimName(Object, spirv::decodeString(*Linkage));
  if (Inst Name = Names.lookup(Target);
      Name && !StringRef(Name.string(1)).starts_with("llvm."))
    Object.setName(Name.string(1));
}

/// A name that others link by wins over one that is only a hint.
void Translator::claimName(GlobalObject &Object, StringRef Name) {
  GlobalValue *Holder = Out.getNamedValue(Name);
  if (Name.starts_with("llvm.")) {
    refuse("the linkage name '" + Name + "'");
  } else if (Holder && Holder != &Object) {
    Object.takeName(Holder);
    Holder->setName(Name);
  } else {
    Object.setName(Name);
  }
}

/// \p C as its stored type \p T; null if it is not of that shape.
static Constant *asStored(Constant *C, Type *T) {
  if (C->getType() == T)
    return C;
  if (C->isNullValue())
    return Constant::getNullValue(T);
  if (isa<UndefValue>(C))
    return UndefValue::get(T);
  if (!T->isAggregateType() || numMembers(T) != numMembers(C->getType()))
    return nullptr;
  SmallVector<Constant *> Members;
  for (unsigned Index = 0; Index != numMembers(T); ++Index) {
    Constant *Member = C->getAggregateElement(Index);
    Type *Wanted = T->getContainedType(T->isStructTy() ? Index : 0);
    Constant *Stored = Member ? asStored(Member, Wanted) : nullptr;
    if (!Stored)
      return nullptr;
    Members.push_back(Stored);
  }
  return T->isArrayTy() ? ConstantArray::get(cast<ArrayType>(T), Members)
                        : ConstantStruct::get(cast<StructType>(T), Members);
}

Value *Translator::globalVariable(Inst I) {
  auto Storage = I.operandAs<StorageClass>(0);
  Id Result = I.result(), ContentsId = variableContents(I);
  if (decoration(Result, Decoration::BuiltIn)) {
    Deferred.try_emplace(Result);
    return nullptr;
  }
  if (Storage == StorageClass::Input || Storage == StorageClass::Function)
    return refuse(
        "a global variable in Input or Function storage that is no built-in");
  const TypeInfo &Contents = info(ContentsId);
  auto *Pointer = dyn_cast<PointerType>(type(I.type()));
  if (!Pointer || Pointer != pointerType(Storage) || !Contents.Ty->isSized())
    return mismatch();

  auto Binding = decorationWord(Result, Decoration::Binding);
  if (Binding && !Contents.Ty->isStructTy())
    return refuse("an array of descriptors");
  auto Linkage = decoration(Result, Decoration::LinkageAttributes);
  bool IsDefined = !Binding && Storage != StorageClass::PushConstant &&
                   !(Linkage && spv::LinkageType(Linkage->back()) ==
                                    spv::LinkageType::Import);
  Type *T = storageType(Contents);
  Constant *Initializer = IsDefined ? UndefValue::get(T) : nullptr;
  if (Id Initial = variableInitializer(I)) {
    Constant *Given = fixedValue(Initial, "an initializer");
    Initializer = Contents.IsNatural || Given->isNullValue()
                      ? asStored(Given, T)
                      : nullptr;
    if (!Initializer)
      return refuse("this initializer");
  }

  bool IsConstant = Pointer->getAddressSpace() == ConstantSpace ||
                    decoration(Result, Decoration::Constant);
  auto *Global = new GlobalVariable(
      Out, T, IsConstant, GlobalValue::ExternalLinkage, Initializer, "",
      nullptr, GlobalValue::NotThreadLocal, Pointer->getAddressSpace());
  Global->setThreadLocal(Storage == StorageClass::Private);
  Global->setAlignment(IsVulkan ? Align(16) : declaredAlignment(Result));
  nameAndLink(Result, *Global, Initializer);
  if (Storage == StorageClass::PushConstant && !Global->hasName())
    Global->setName("push_constants");
  if (Binding) {
    uint32_t Set =
        decorationWord(Result, Decoration::DescriptorSet).value_or(0);
    if (!Global->hasName())
      Global->setName("set" + Twine(Set) + ".binding" + Twine(*Binding));
    Global->setMetadata(
        "spirv.Decorations",
        MDNode::get(
            Context,
            {numberNode(Context, Words(Decoration::DescriptorSet, Set)),
             numberNode(Context, Words(Decoration::Binding, *Binding))}));
    return shareMemory(SharedMemory[std::pair(Set, *Binding)], *Global);
  }
  if (Storage == StorageClass::Workgroup &&
      decoration(ContentsId, Decoration::Block))
    return shareMemory(SharedMemory[std::nullopt], *Global);
  return Global;
}

/// Of two variables that are the same memory, the larger stands for both.
Value *Translator::shareMemory(WeakTrackingVH &Shared, GlobalVariable &Global) {
  auto *Kept = cast_or_null<GlobalVariable>(Shared), *Dropped = &Global;
  if (!Kept)
    return Shared = &Global;
  if (Kept->getType() != Dropped->getType())
    return refuse("one binding in two storage classes");
  const DataLayout &DL = Out.getDataLayout();
  if (DL.getTypeAllocSize(Dropped->getValueType()) >
      DL.getTypeAllocSize(Kept->getValueType()))
    std::swap(Kept, Dropped);
  Dropped->replaceAllUsesWith(Kept);
  Dropped->eraseFromParent();
  return Kept;
}

bool Translator::isDebugInfo(Inst I) const {
  if (I.is(Op::OpLine) || I.is(Op::OpNoLine) || I.is(Op::OpNop))
    return true;
  if (!I.is(Op::OpExtInst) && !I.is(Op::OpExtInstWithForwardRefsKHR))
    return false;
  std::string Set = instructionSet(I);
  return StringRef(Set).starts_with("NonSemantic.") ||
         StringRef(Set).contains("DebugInfo");
}

std::string Translator::instructionSet(Inst I) const {
  Inst Import = M.definition(I.operand(0));
  return Import.is(Op::OpExtInstImport) ? Import.string(0) : "";
}

void Translator::translateGlobal(Inst I) {
  if (isDebugInfo(I))
    return;
  if (StringRef(spirv::opcodeName(I.opcode())).starts_with("OpType"))
    return declareType(I);
  if (!isVariable(I) && decorationWord(I.result(), Decoration::BuiltIn) ==
                            uint32_t(spv::BuiltIn::WorkgroupSize))
    WorkgroupSize = I;
  Value *Result = isVariable(I) ? globalVariable(I) : constant(I);
  if (!Result)
    return;
  if (Result->getType() != type(I.type()))
    mismatch();
  Globals[I.result()] = Result;
}

MaybeAlign Translator::declaredAlignment(Id Target) const {
  uint32_t Bytes = decorationWord(Target, Decoration::Alignment).value_or(0);
  return isPowerOf2_32(Bytes) ? MaybeAlign(Bytes) : std::nullopt;
}

void Translator::addParameterAttributes(Inst Parameter, Argument &Argument) {
  using Kind = spv::FunctionParameterAttribute;
  Id Target = Parameter.result();
  bool IsPointer = Argument.getType()->isPointerTy();
  if (MaybeAlign Alignment = declaredAlignment(Target); Alignment && IsPointer)
    Argument.addAttr(Attribute::getWithAlignment(Context, *Alignment));
  for (ArrayRef<uint32_t> Each : Decorations.lookup({Target, NoMember})) {
    if (Decoration(Each[0]) != Decoration::FuncParamAttr)
      continue;
    auto Meaning = Kind(Each[1]);
    if ((Meaning == Kind::Zext || Meaning == Kind::Sext) &&
        Argument.getType()->isIntegerTy())
      Argument.addAttr(Meaning == Kind::Zext ? Attribute::ZExt
                                             : Attribute::SExt);
    else if (Meaning == Kind::NoAlias && IsPointer)
      Argument.addAttr(Attribute::NoAlias);
    else if (Meaning == Kind::NoWrite && IsPointer)
      Argument.addAttr(Attribute::ReadOnly);
    else if (Id Pointee = pointeeOf(Target); Meaning == Kind::Sret && Pointee)
      Argument.addAttr(
          Attribute::getWithStructRetType(Context, info(Pointee).Stored));
    else if (Meaning == Kind::ByVal && Pointee)
      Argument.addAttr(
          Attribute::getWithByValType(Context, info(Pointee).Stored));
    else if (Meaning == Kind::ByVal)
      refuse("ByVal on an untyped pointer, which has no size,");
  }
}

void Translator::declareFunction(const spirv::Function &F) {
  using Control = spv::FunctionControlMask;
  auto *Signature = dyn_cast<FunctionType>(type(F.Definition.operand(1)));
  auto Parameters = to_vector(make_filter_range(
      F.Parameters, [](Inst I) { return I.is(Op::OpFunctionParameter); }));
  if (!Signature || Signature->getNumParams() != Parameters.size()) {
    mismatch();
    return;
  }
  Function *Result =
      Function::Create(Signature, Function::ExternalLinkage, 0, "", &Out);
  Globals[F.id()] = Result;
  nameAndLink(F.id(), *Result, !F.Blocks.empty());
  Result->setCallingConv(CallingConv::SPIR_FUNC);
  Result->setDoesNotThrow();
  Result->setConvergent();
  auto Hints = F.Definition.operandAs<Control>(0);
  if ((Hints & Control::DontInline) != Control::MaskNone)
    Result->addFnAttr(Attribute::NoInline);
  else if ((Hints & Control::Inline) != Control::MaskNone)
    Result->addFnAttr(Attribute::AlwaysInline);
  for (auto [Parameter, Argument] : zip(Parameters, Result->args())) {
    if (type(Parameter.type()) != Argument.getType())
      mismatch();
    addParameterAttributes(Parameter, Argument);
  }
}

Function *Translator::function(Id FunctionId) {
  auto *F = dyn_cast<Function>(value(FunctionId));
  return F ? F : invalid("%" + Twine(FunctionId) + " is no function");
}

void Translator::translateEntryPoint(Inst I) {
  Function *Kernel = function(I.operand(1));
  if (!Kernel)
    return;
  if (Kernel->getCallingConv() == CallingConv::SPIR_KERNEL)
    refuse("a function that is two entry points");
  Kernel->setCallingConv(CallingConv::SPIR_KERNEL);
  Kernel->setLinkage(Function::ExternalLinkage);
  claimName(*Kernel, I.string(2));
  if (WorkgroupSize)
    takeWorkgroupSize(*Kernel);
}

void Translator::takeWorkgroupSize(Function &Kernel) {
  Constant *Vector =
      fixedValue(WorkgroupSize.result(), "the size of a workgroup");
  Words Sizes;
  for (unsigned Axis = 0; Axis != 3; ++Axis)
    if (auto *Size = dyn_cast_or_null<ConstantInt>(
            Vector->getType()->isVectorTy() ? Vector->getAggregateElement(Axis)
                                            : nullptr))
      Sizes.add(Size->getZExtValue());
    else
      mismatch();
  setSizes(Kernel, KernelMetadata[0].first, Sizes, /*AreIds=*/false);
}

void Translator::setSizes(Function &Kernel, StringRef Name,
                          ArrayRef<uint32_t> Sizes, bool AreIds) {
  // A WorkgroupSize constant comes first, and overrides LocalSize.
  if (Kernel.hasMetadata(Name))
    return;
  Words Numbers;
  for (uint32_t Size : Sizes)
    Numbers.add(AreIds ? number(Size, "the size of a workgroup") : Size);
  Kernel.setMetadata(Name, numberNode(Context, Numbers));
}

void Translator::translateExecutionMode(Inst I) {
  using Mode = spv::ExecutionMode;
  auto Given = I.operandAs<Mode>(1);
  Mode Plain = Given == Mode::LocalSizeId       ? Mode::LocalSize
               : Given == Mode::LocalSizeHintId ? Mode::LocalSizeHint
                                                : Given;
  for (auto [Name, Meaning] : KernelMetadata)
    if (Function *Kernel = Meaning == Plain ? function(I.operand(0)) : nullptr)
      return setSizes(*Kernel, Name, I.operands().drop_front(2),
                      Plain != Given);
  // These are hints, or ask for what LLVM IR does anyway.
  if (!is_contained({Mode::VecTypeHint, Mode::ContractionOff,
                     Mode::DenormPreserve, Mode::SignedZeroInfNanPreserve,
                     Mode::RoundingModeRTE, Mode::FPFastMathDefault,
                     Mode::SubgroupUniformControlFlowKHR,
                     Mode::MaximallyReconvergesKHR},
                    Given))
    refuse("the execution mode " +
           spirv::enumeration("ExecutionMode").nameOf(I.operand(1)));
}

/// SPIR-V lists each predecessor once, LLVM each edge.
void Translator::completePhi(Inst I, PHINode &Phi) {
  SmallDenseMap<BasicBlock *, Value *> Incoming;
  for (ArrayRef<uint32_t> Rest = I.operands(); !Rest.empty();
       Rest = Rest.drop_front(2))
    Incoming[block(Rest[1])] = value(Rest[0]);
  for (BasicBlock *From : predecessors(Phi.getParent())) {
    Value *V = Incoming.lookup(From);
    if (!V || V->getType() != Phi.getType()) {
      invalid("a predecessor has no value of the right type");
      return;
    }
    Phi.addIncoming(V, From);
  }
}

void Translator::setName(Id Source, Value &V) {
  if (Inst Name = Names.lookup(Source);
      Name && !V.hasName() && !V.getType()->isVoidTy())
    V.setName(Name.string(1));
}

Error Translator::translateBody(const spirv::Function &F) {
  Function &Body = *function(F.id());
  Locals.clear();
  Phis.clear();
  Argument *Next = Body.arg_begin();
  for (Inst I : F.Parameters)
    if (I.is(Op::OpFunctionParameter))
      setName(I.result(), *(Locals[I.result()] = Next++));
  for (const spirv::Block &Block : F.Blocks)
    setName(Block.Label,
            *(Locals[Block.Label] = BasicBlock::Create(Context, "", &Body)));

  B.SetInsertPoint(&Body.getEntryBlock());
  PrologueEnd = cast<Instruction>(B.CreateFreeze(B.getTrue()));
  for (const spirv::Block &Block : F.Blocks) {
    B.SetInsertPoint(block(Block.Label));
    for (Inst I : Block.Body) {
      translate(I);
      if (Problem)
        return Problem.take(describe(I));
    }
    if (!B.GetInsertBlock()->getTerminator())
      return makeError("block %{0} has no terminator", Block.Label);
  }
  for (auto [I, Phi] : Phis) {
    completePhi(I, *Phi);
    if (Problem)
      return Problem.take(describe(I));
  }
  std::exchange(PrologueEnd, nullptr)->eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(MaybeUnused);
  MaybeUnused.clear();
  return Error::success();
}

Error Translator::run() {
  using spv::AddressingModel;
  const spirv::InstructionList &Models = M[Section::MemoryModel];
  if (Models.empty() || !Models[0].is(Op::OpMemoryModel))
    return makeError("the module has no OpMemoryModel");
  auto Addressing = Models[0].operandAs<AddressingModel>(0);
  bool Is32Bit = Addressing == AddressingModel::Physical32;
  IsVulkan = !Is32Bit && Addressing != AddressingModel::Physical64;
  Out.setTargetTriple(
      Triple(Is32Bit ? "spir-unknown-unknown" : "spir64-unknown-unknown"));
  Out.setDataLayout(spirLayout(Is32Bit ? 32 : 64));

  for (Inst I : M[Section::EntryPoints])
    if (I.is(Op::OpEntryPoint) &&
        !is_contained(
            {spv::ExecutionModel::Kernel, spv::ExecutionModel::GLCompute},
            I.operandAs<spv::ExecutionModel>(0)))
      refuse("the execution model " +
             spirv::enumeration("ExecutionModel").nameOf(I.operand(0)));
  readAnnotations();
  if (Problem)
    return Problem.take();
  findVolatileMemory();
  for (Inst I : M[Section::Globals]) {
    translateGlobal(I);
    if (Problem)
      return Problem.take(describe(I));
  }
  for (uint32_t SpecId : make_first_range(Chosen.Values))
    if (!SpecIds.count(SpecId))
      return makeError("the module has no specialization constant {0}", SpecId);
  for (const spirv::Function &F : M.Functions) {
    declareFunction(F);
    if (Problem)
      return Problem.take(describe(F.Definition));
  }
  for (Section Part : {Section::EntryPoints, Section::ExecutionModes})
    for (Inst I : M[Part]) {
      if (I.is(Op::OpEntryPoint))
        translateEntryPoint(I);
      else if (I.is(Op::OpExecutionMode) || I.is(Op::OpExecutionModeId))
        translateExecutionMode(I);
      else
        refuse(describe(I));
      if (Problem)
        return Problem.take();
    }
  for (const spirv::Function &F : M.Functions)
    if (!F.Blocks.empty())
      if (Error E = translateBody(F))
        return addContext("function '" + function(F.id())->getName() + "'",
                          std::move(E));

  std::string Faults;
  raw_string_ostream OS(Faults);
  if (verifyModule(Out, &OS))
    invalid(StringRef(Faults).split('\n').first);
  return Problem.take();
}

Expected<std::unique_ptr<Module>> toLLVM(const spirv::Module &Source,
                                         LLVMContext &Context,
                                         const Specialization &Chosen) {
  auto Result = std::make_unique<Module>("", Context);
  if (Error E = Translator(Source, *Result, Chosen).run())
    return E;
  return Result;
}

} // namespace dxc::bridge
