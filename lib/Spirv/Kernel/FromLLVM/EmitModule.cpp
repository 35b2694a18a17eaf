// Globals, functions and entry points.
#include "Spirv/Kernel/FromLLVM/Emitter.h"
#include "Spirv/Kernel/FromLLVM/Lowering.h"
#include "Support/Error.h"

#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using spv::Capability;
using spv::Decoration;

namespace dxc::bridge {

static bool isKernel(const Function &F) {
  return F.getCallingConv() == CallingConv::SPIR_KERNEL && !F.isDeclaration();
}

Emitter::Emitter(const Module &Source, spirv::Module &M, Pointers Kind)
    : Source(Source), DL(Source.getDataLayout()),
      DeviceLayout(spirLayout(DL.getPointerSizeInBits())), M(M), B(M),
      Untyped(Kind == Pointers::Untyped) {}

Id Emitter::refuse(const Twine &What) {
  Problem.report(What + " is not supported");
  return B.intType(32);
}

/// Gives a global or a function its name and linkage.
void Emitter::describe(Id Target, const GlobalObject &Object) {
  B.name(Target, Object.getName());
  auto *F = dyn_cast<Function>(&Object);
  if (Object.hasLocalLinkage() || (F && isKernel(*F)))
    return;
  auto Linkage = Object.isDeclaration() ? spv::LinkageType::Import
                                        : spv::LinkageType::Export;
  if (Object.hasLinkOnceODRLinkage() || Object.hasWeakODRLinkage()) {
    Linkage = spv::LinkageType::LinkOnceODR;
    B.extension("SPV_KHR_linkonce_odr");
  } else if (!Object.hasExternalLinkage() && !Object.hasCommonLinkage()) {
    refuse("the weak or appending linkage of '" + Object.getName() + "'");
  }
  B.capability(Capability::Linkage);
  B.decorate(Target, Decoration::LinkageAttributes,
             {Object.getName(), Linkage});
}

static SmallVector<const GlobalVariable *> globalsIn(const Constant *Root) {
  SmallVector<const GlobalVariable *> Found;
  SmallSetVector<const Value *, 8> Seen;
  Seen.insert(Root);
  for (size_t Next = 0; Next != Seen.size(); ++Next)
    if (auto *Global = dyn_cast<GlobalVariable>(Seen[Next]))
      Found.push_back(Global);
    else if (isa<ConstantAggregate, ConstantExpr>(Seen[Next]))
      Seen.insert_range(cast<User>(Seen[Next])->operand_values());
  return Found;
}

Id Emitter::global(const GlobalVariable &Global) {
  auto Refuse = [&](const Twine &Why) {
    return B.undef(
        refuse("the global '" + Global.getName() + "', " + Why + ","));
  };
  auto [Entry, IsNew] = Globals.try_emplace(&Global, 0);
  if (!IsNew)
    return Entry->second ? Entry->second
                         : Refuse("whose initializer refers to it");
  unsigned Space = Global.getAddressSpace();
  if (Space == PrivateSpace || Space == GenericSpace ||
      Global.isThreadLocal()) {
    Problem.report("the global '" + Global.getName() +
                   "' is private, generic or thread-local, which a kernel's "
                   "cannot be\nnote: put it in address space 1, 2 or 3");
    return B.undef(B.intType(32));
  }
  if (Global.getName().starts_with("__spirv_BuiltIn"))
    return Refuse("used other than by a load");

  Type *Contents = Global.getValueType();
  if (Global.isDeclaration() && containsType(Contents, isEmptyArray))
    Contents = Type::getInt8Ty(Global.getContext());
  Id Initializer = 0;
  if (Global.hasInitializer() && !isa<UndefValue>(Global.getInitializer())) {
    Constant *Bytes = Stored.get(cast<Constant>(Global.getOperand(0)));
    if (!Bytes)
      return Refuse("with a boolean that is a constant expression");
    Initializer = constant(Bytes);
  }
  Id Result = variable(storageClass(Space), storedType(Contents), Initializer);
  if (Initializer)
    for (const GlobalVariable *Other : globalsIn(Global.getInitializer()))
      Referenced[Result].push_back(Globals.lookup(Other));
  describe(Result, Global);
  if (Global.isConstant())
    B.decorate(Result, Decoration::Constant);
  if (MaybeAlign Alignment = Global.getAlign())
    B.decorate(Result, Decoration::Alignment, Alignment->value());
  return Globals[&Global] = Result;
}

/// What the first use of \p Pointer that tells takes it to point to.
static Type *usedPointee(const Value &Pointer) {
  for (const User *U : Pointer.users()) {
    if (getPointerOperand(U) != &Pointer)
      continue;
    auto *GEP = dyn_cast<GetElementPtrInst>(U);
    Type *T = GEP ? GEP->getSourceElementType() : getLoadStoreType(U);
    if (!T->isIntegerTy(8) && !T->isPointerTy())
      return T;
  }
  return nullptr;
}

Id Emitter::parameterType(const Argument &Parameter, Type *Mangled) {
  if (!Parameter.getType()->isPointerTy())
    return type(Parameter.getType());
  unsigned Space = Parameter.getType()->getPointerAddressSpace();
  // Only the pointee says how much such a parameter holds, so it stays typed.
  if (Type *Contents = Parameter.getPointeeInMemoryValueType())
    return B.pointerType(storageClass(Space), storedType(Contents));
  // Other functions must get the same type in every module that declares them.
  Type *Pointee =
      isKernel(*Parameter.getParent()) ? usedPointee(Parameter) : Mangled;
  return Untyped || !Pointee || !isNumberOrVector(Pointee)
             ? type(Parameter.getType())
             : pointerType(Space, type(Pointee));
}

Emitter::FunctionInfo &Emitter::declare(const Function &F) {
  FunctionInfo &Info = Functions[&F];
  if (Info.Result)
    return Info;
  if (F.isVarArg())
    refuse("the variadic function '" + F.getName() + "'");
  Words Parameters;
  for (auto [Parameter, Mangled] : zip(F.args(), demangleParameters(F)))
    Parameters.add(parameterType(Parameter, Mangled.Pointee));
  Info.Type = B.functionType(type(F.getReturnType()), Parameters);
  Info.Result = B.newId();
  return Info;
}

void Emitter::emitParameters(const Function &F) {
  using Kind = spv::FunctionParameterAttribute;
  for (const Argument &Parameter : F.args()) {
    Id Result = Locals[&Parameter] = B.parameter(Parameter.getArgNo());
    B.name(Result, Parameter.getName());
    bool IsPointer = Parameter.getType()->isPointerTy();
    bool IsNumber = isNumberOrVector(Parameter.getType());
    for (auto [Holds, Meaning] :
         {std::pair(IsNumber && Parameter.hasZExtAttr(), Kind::Zext),
          std::pair(IsNumber && Parameter.hasSExtAttr(), Kind::Sext),
          std::pair(Parameter.hasByValAttr(), Kind::ByVal),
          std::pair(Parameter.hasStructRetAttr(), Kind::Sret),
          std::pair(Parameter.hasNoAliasAttr(), Kind::NoAlias),
          std::pair(IsPointer && Parameter.hasAttribute(Attribute::ReadOnly),
                    Kind::NoWrite)})
      if (Holds)
        B.decorate(Result, Decoration::FuncParamAttr, Meaning);
    if (MaybeAlign Alignment =
            IsPointer ? Parameter.getParamAlign() : std::nullopt)
      B.decorate(Result, Decoration::Alignment, Alignment->value());
  }
}

void Emitter::emitFunction(const Function &F) {
  using Control = spv::FunctionControlMask;
  Current = &declare(F);
  B.beginFunction(Current->Type, Current->Result,
                  F.hasFnAttribute(Attribute::NoInline) ? Control::DontInline
                  : F.hasFnAttribute(Attribute::AlwaysInline)
                      ? Control::Inline
                      : Control::MaskNone);
  describe(Current->Result, F);
  Locals.clear();
  emitParameters(F);
  if (!F.isDeclaration() && !Problem)
    emitBody(F);
  B.endFunction();
}

void Emitter::emitEntryPoint(const Function &Kernel) {
  SmallSetVector<const Function *, 8> Reached;
  SmallSetVector<Id, 8> Interface;
  bool ForbidsContraction = false;
  Reached.insert(&Kernel);
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    const FunctionInfo &Info = Functions[Reached[Next]];
    Reached.insert_range(Info.Callees);
    Interface.insert_range(Info.Globals);
    ForbidsContraction |= Info.ForbidsContraction;
  }

  for (size_t Next = 0; Next != Interface.size(); ++Next)
    Interface.insert_range(Referenced.lookup(Interface[Next]));

  using Mode = spv::ExecutionMode;
  Id Entry = Functions[&Kernel].Result;
  B.entryPoint(spv::ExecutionModel::Kernel, Entry, Kernel.getName(),
               Interface.getArrayRef());
  if (ForbidsContraction)
    B.executionMode(Entry, Mode::ContractionOff);
  for (auto [Name, Meaning] : KernelMetadata) {
    MDNode *Node = Kernel.getMetadata(Name);
    if (!Node)
      continue;
    Words Sizes;
    for (const MDOperand &Operand : Node->operands())
      if (auto *Size = mdconst::dyn_extract_or_null<ConstantInt>(Operand))
        Sizes.add(Size->getLimitedValue());
    // SYCL leaves out the dimensions that it does not use.
    Sizes.resize(Meaning == Mode::SubgroupSize ? 1 : 3, 1);
    if (Meaning == Mode::SubgroupSize)
      B.capability(Capability::SubgroupDispatch);
    B.executionMode(Entry, Meaning, Sizes);
  }
}

Error Emitter::run() {
  B.capability(Capability::Addresses);
  B.capability(Capability::Kernel);
  B.memoryModel(DL.getPointerSizeInBits() == 32
                    ? spv::AddressingModel::Physical32
                    : spv::AddressingModel::Physical64,
                spv::MemoryModel::OpenCL);
  if (none_of(Source, isKernel))
    B.capability(Capability::Linkage);
  if (!Source.alias_empty())
    refuse("the alias '" + Source.alias_begin()->getName() + "'");
  if (!Source.getModuleInlineAsm().empty())
    refuse("inline assembly");

  for (const GlobalVariable &Global : Source.globals())
    if (!Global.isDeclaration() && !Global.hasLocalLinkage() &&
        Global.getSection() != "llvm.metadata" &&
        !is_contained({"llvm.used", "llvm.compiler.used"}, Global.getName()))
      global(Global);
  if (Problem)
    return Problem.take();

  for (const Function &F : Source)
    if (!F.isDeclaration()) {
      emitFunction(F);
      if (Problem)
        return Problem.take("function '" + F.getName() + "'");
    }
  // Only now is it known which imports are called, but they must come first.
  size_t NumDefinitions = M.Functions.size();
  for (const Function &F : Source)
    if (isKernel(F))
      emitEntryPoint(F);
    else if (F.isDeclaration() && Functions.count(&F))
      emitFunction(F);
  std::rotate(M.Functions.begin(), M.Functions.begin() + NumDefinitions,
              M.Functions.end());
  return Problem ? Problem.take() : M.checkLimits();
}

Expected<spirv::Module> fromLLVM(Module &Source, Pointers Kind) {
  const Triple &Target = Source.getTargetTriple();
  bool Is32Bit =
      Target.getArch() == Triple::spir || Target.getArch() == Triple::spirv32;
  if (!Is32Bit && !Target.empty() && Target.getArch() != Triple::spir64 &&
      Target.getArch() != Triple::spirv64)
    return makeError("the target '{0}' is not supported\nnote: compile with "
                     "--target=spir64",
                     Target.str());
  const DataLayout &DL = Source.getDataLayout();
  if (DL.isBigEndian() || DL.getPointerSizeInBits() != (Is32Bit ? 32 : 64))
    return makeError("the data layout '{0}' does not fit the target '{1}'",
                     DL.getStringRepresentation(), Target.str());
  if (Error E = lowerModule(Source))
    return E;
  spirv::Module M;
  if (Error E = Emitter(Source, M, Kind).run())
    return E;
  return M;
}

} // namespace dxc::bridge
