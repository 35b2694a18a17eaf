#include "DXIL/ImportedForm.h"
#include "DXIL/Guards.h"
#include "DXIL/MatrixHandleOps.h"
#include "Support/Error.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;

std::string dxc::toModernLayout(StringRef Layout) {
  SmallVector<StringRef, 16> Parts;
  Layout.split(Parts, '-', -1, /*KeepEmpty=*/false);
  for (StringRef &Part : Parts)
    if (Part.starts_with("i8:"))
      Part = "i8:8";
  // Libraries read the rows of a matrix as one vector, so rows must have no
  // padding, and a row of bools needs room for as many i32.
  if (!Layout.contains("-v"))
    Parts.push_back("v1:32-v2:64-v3:128-v4:128-v32:16-v48:16-v64:32-v96:32-"
                    "v128:32-v192:64-v256:64");
  return join(Parts, "-");
}

static void setMark(Module &M, StringRef Layout) {
  LLVMContext &Context = M.getContext();
  NamedMDNode *Mark = M.getOrInsertNamedMetadata(FormMetadata);
  Mark->clearOperands();
  Mark->addOperand(MDNode::get(
      Context, {ConstantAsMetadata::get(ConstantInt::get(
                    Type::getInt32Ty(Context), ImportedFormVersion)),
                MDString::get(Context, Layout)}));
}

Error dxc::startImportedForm(Module &M, StringRef Layout) {
  Expected<DataLayout> Modern = DataLayout::parse(toModernLayout(Layout));
  if (!Modern)
    return addContext("the data layout is invalid", Modern.takeError());
  M.setDataLayout(*Modern);
  setMark(M, Layout);
  return Error::success();
}

static const Metadata *getMarkField(const Module &M, unsigned Index) {
  const NamedMDNode *Mark = M.getNamedMetadata(FormMetadata);
  if (!Mark || Mark->getNumOperands() == 0 ||
      Index >= Mark->getOperand(0)->getNumOperands())
    return nullptr;
  return Mark->getOperand(0)->getOperand(Index);
}

/// Zero if the mark names none that we know.
static unsigned getVersion(const Module &M) {
  auto *Version = mdconst::dyn_extract_or_null<ConstantInt>(getMarkField(M, 0));
  return Version && Version->getValue().ule(ImportedFormVersion)
             ? Version->getZExtValue()
             : 0;
}

Expected<bool> dxc::isImportedForm(const Module &M) {
  if (!M.getNamedMetadata(FormMetadata))
    return false;
  if (!getVersion(M))
    return makeError("!{0} does not name version 1 to {1} of the imported "
                     "form\n"
                     "note: update DxilPasses, or write the file again with "
                     "--emit=llvm",
                     FormMetadata, ImportedFormVersion);
  if (Error E = DataLayout::parse(toModernLayout(getDxilLayout(M))).takeError())
    return addContext(Twine("the data layout in !") + FormMetadata +
                          " is invalid",
                      std::move(E));
  return true;
}

StringRef dxc::getDxilLayout(const Module &M) {
  const auto *Saved = dyn_cast_or_null<MDString>(getMarkField(M, 1));
  return Saved ? Saved->getString() : StringRef(M.getDataLayoutStr());
}

static auto getOpsOfClass(const OpInfo &Op) {
  return make_filter_range(getAllOps(), [&Op](const OpInfo &Other) {
    return Other.Class == Op.Class;
  });
}

static bool isWholeClassConvergent(const OpInfo &Op) {
  return all_of(getOpsOfClass(Op), [](const OpInfo &Other) {
    return Other.has(OpTrait::Convergent);
  });
}

bool dxc::needsConvergentTwin(const OpInfo &Op) {
  return Op.has(OpTrait::Convergent) && !isWholeClassConvergent(Op);
}

StringRef dxc::getDxilName(const Function &F) {
  StringRef Name = F.getName();
  if (isOpFunction(F))
    Name.consume_back(ConvergentSuffix);
  else if (Name.starts_with(LegacyIntrinsicPrefix))
    Name.consume_front(FormPrefix);
  return Name;
}

void dxc::protectOpDeclaration(Function &F, const OpInfo &Class) {
  OpEffects Effects = OpEffects::Pure;
  bool AreAllConvergent = true;
  for (const OpInfo &Op : getOpsOfClass(Class)) {
    Effects = std::max(Effects, Op.Effects);
    AreAllConvergent &= Op.has(OpTrait::Convergent);
  }
  // IndVarSimplify sinks a pure call past a loop, even a convergent one, and
  // helper lanes may not come out of that loop.
  bool IsTwin = F.getName().ends_with(ConvergentSuffix);
  if (IsTwin)
    Effects = std::max(Effects, OpEffects::Reads);

  MemoryEffects Memory = MemoryEffects::unknown();
  if (Effects == OpEffects::Pure)
    Memory = MemoryEffects::none();
  else if (Effects != OpEffects::Anything) {
    ModRefInfo Access =
        Effects == OpEffects::Reads ? ModRefInfo::Ref : ModRefInfo::ModRef;
    Memory = hasPointer(F.getFunctionType())
                 ? MemoryEffects::inaccessibleOrArgMemOnly(Access)
                 : MemoryEffects::inaccessibleMemOnly(Access);
  }

  AttrBuilder Truth(F.getContext());
  // Merging two calls would make a phi of the opcode, which must be constant.
  Truth.addAttribute(Attribute::NoUnwind).addAttribute(Attribute::NoMerge);
  if (Effects != OpEffects::Anything)
    Truth.addAttribute(Attribute::WillReturn).addMemoryAttr(Memory);
  if (Class.Declared == DeclaredAttribute::NoDuplicate ||
      Class.has(OpProperty::SingleCall))
    Truth.addAttribute(Attribute::NoDuplicate);
  if (Class.has(OpProperty::EndsInvocation))
    Truth.addAttribute(Attribute::NoReturn);
  if (IsTwin || AreAllConvergent)
    Truth.addAttribute(Attribute::Convergent);
  F.setAttributes(
      AttributeList::get(F.getContext(), AttributeList::FunctionIndex, Truth));
}

/// Adds the variables under \p MD, which is \p Depth levels above a symbol.
static void collectSymbols(const Metadata *MD, unsigned Depth,
                           SetVector<Constant *> &Symbols) {
  if (std::optional<TypedPointer> Symbol = getTypedPointer(MD)) {
    if (auto *Variable =
            dyn_cast<GlobalVariable>(Symbol->Pointer->stripPointerCasts()))
      Symbols.insert(Variable);
  } else if (const auto *Node = dyn_cast_or_null<MDTuple>(MD); Node && Depth) {
    for (const MDOperand &Operand : Node->operands())
      collectSymbols(Operand, Depth - 1, Symbols);
  }
}

void dxc::pinResources(Module &M) {
  if (GlobalVariable *Old = M.getNamedGlobal(PinnedList);
      Old && Old->use_empty()) {
    auto *List = dyn_cast_or_null<ConstantArray>(
        Old->hasInitializer() ? Old->getInitializer() : nullptr);
    Old->eraseFromParent();
    if (List && List->use_empty())
      List->destroyConstant();
  }
  SetVector<Constant *> Symbols;
  if (const NamedMDNode *Resources = M.getNamedMetadata("dx.resources"))
    for (const MDNode *Classes : Resources->operands())
      collectSymbols(Classes, /*Depth=*/3, Symbols);
  if (Symbols.empty())
    return;

  auto *Pointer = PointerType::getUnqual(M.getContext());
  SmallVector<Constant *, 16> Elements;
  for (Constant *Symbol : Symbols)
    Elements.push_back(
        ConstantExpr::getPointerBitCastOrAddrSpaceCast(Symbol, Pointer));
  auto *ListType = ArrayType::get(Pointer, Elements.size());
  auto *List = new GlobalVariable(
      M, ListType, /*isConstant=*/false, GlobalValue::AppendingLinkage,
      ConstantArray::get(ListType, Elements), PinnedList);
  List->setSection("llvm.metadata");
}

static constexpr std::pair<StringLiteral, StringLiteral> FormAttributes[] = {
    // The shader that the function ends up in, or the device, decides whether
    // denormals are flushed.
    {"denormal-fp-math-f32", "dynamic,dynamic"},
    // A switch's table would have types that DXIL lacks, and there is no
    // memset.
    {"no-jump-tables", "true"},
    {"no-builtins", ""},
    // Or instcombine ends the process if a second round would find more to do.
    {"instcombine-no-verify-fixpoint", ""}};

bool dxc::isFormAttribute(Attribute A) {
  return A.isStringAttribute() &&
         (A.getKindAsString().starts_with(FormPrefix) ||
          is_contained(make_first_range(FormAttributes), A.getKindAsString()));
}

void dxc::protectGlobals(Module &M) {
  AttrBuilder OfBodies(M.getContext());
  for (auto [Key, Value] : FormAttributes)
    OfBodies.addAttribute(Key, Value);
  // No vectors are made, and no integer math becomes float math, which flushes.
  OfBodies.addAttribute(Attribute::NoImplicitFloat);
  // Making a list of attributes is slow, and most functions of a library have
  // the same. By the old list, and whether there is a body.
  DenseMap<std::pair<AttributeList, unsigned>, AttributeList> Made;
  for (Function &F : M) {
    if (const OpInfo *Class = lookupOpClass(F); Class && F.isDeclaration()) {
      protectOpDeclaration(F, *Class);
    } else if (F.isDeclaration() && getHandleOp(&F)) {
      protectHandleOp(F);
    } else if (!F.isIntrinsic() && !F.getName().starts_with(FormPrefix)) {
      auto [Known, IsNew] =
          Made.try_emplace({F.getAttributes(), !F.isDeclaration()});
      if (IsNew) {
        F.setConvergent();
        if (!F.isDeclaration())
          F.addFnAttrs(OfBodies);
        Known->second = F.getAttributes();
      }
      F.setAttributes(Known->second);
    } else if (!F.isDeclaration()) {
      F.addFnAttrs(OfBodies);
    }
  }
  if (GlobalVariable *Condition = M.getNamedGlobal(BreakCondition))
    Condition->setExternallyInitialized(true);
  pinResources(M);
}

static void moveToConvergentTwin(CallInst &Call, const OpInfo &Op) {
  Function *Shared = Call.getCalledFunction();
  Module &M = *Shared->getParent();
  std::string Name = (Shared->getName() + ConvergentSuffix).str();
  Function *Twin = M.getFunction(Name);
  if (!Twin || Twin->getFunctionType() != Shared->getFunctionType()) {
    Twin =
        Function::Create(Shared->getFunctionType(), Shared->getLinkage(), Name);
    M.getFunctionList().insertAfter(Shared->getIterator(), Twin);
    protectOpDeclaration(*Twin, Op);
  }
  Call.setCalledFunction(Twin);
}

void dxc::markIndex(Use &Index, StringRef Name) {
  auto *User = cast<Instruction>(Index.getUser());
  IRBuilder<> Builder(User);
  Type *I32 = Builder.getInt32Ty();
  auto *Marker = cast<Function>(
      User->getModule()->getOrInsertFunction(Name, I32, I32).getCallee());
  Marker->setDoesNotAccessMemory();
  Marker->setDoesNotThrow();
  Marker->setWillReturn();
  // Keeps the marker beside its getelementptr.
  Marker->setConvergent();
  Index = Builder.CreateCall(Marker, Builder.CreateSExtOrTrunc(Index, I32));
}

Value *dxc::getNonUniformIndex(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Call->arg_size() == 1 &&
                 Callee->getName() == NonUniformMarker
             ? Call->getArgOperand(0)
             : nullptr;
}

bool dxc::mustStayWhole(const Instruction &I) {
  const Value *Pointer = getLoadStorePointerOperand(&I);
  return Pointer && getLoadStoreType(&I)->isStructTy() &&
         !isa<GlobalVariable>(getUnderlyingObject(Pointer));
}

void dxc::setVolatile(Instruction &Access, bool IsVolatile) {
  if (auto *Load = dyn_cast<LoadInst>(&Access))
    Load->setVolatile(IsVolatile);
  else
    cast<StoreInst>(Access).setVolatile(IsVolatile);
}

FastMathFlags dxc::getDxilFastMath() {
  FastMathFlags Flags = FastMathFlags::getFast();
  Flags.setNoNaNs(false);
  Flags.setNoInfs(false);
  return Flags;
}

static void allowNonFinite(Instruction &I) {
  if (isa<FPMathOperator>(I) && I.hasAllowReassoc())
    I.copyFastMathFlags(I.getFastMathFlags() & getDxilFastMath());
}

void dxc::listPointees(Module &M) {
  SetVector<MDNode *> Types;
  for (const GlobalObject &Global : M.global_objects())
    if (MDNode *Typed = Global.getMetadata(TypeAttachment))
      Types.insert(Typed);
  NamedMDNode *List = M.getOrInsertNamedMetadata("dxil.pointees");
  List->clearOperands();
  for (MDNode *Typed : Types)
    List->addOperand(Typed);
  if (Types.empty())
    List->eraseFromParent();
}

void dxc::protectBody(Function &F) {
  LLVMContext &Context = F.getContext();
  unsigned Precise = Context.getMDKindID(PreciseAttachment);
  unsigned NonUniform = Context.getMDKindID(NonUniformAttachment);
  unsigned Sites = 0;
  for (Instruction &I : instructions(F)) {
    allowNonFinite(I);
    if (mustStayWhole(I)) {
      setVolatile(I, true);
    } else if (auto *Call = dyn_cast<CallInst>(&I)) {
      const OpInfo *Op = getOpInfo(Call);
      if (Op && Op->has(OpTrait::Convergent) &&
          !Call->getCalledFunction()->isConvergent())
        moveToConvergentTwin(*Call, *Op);
      if (!Op &&
          getHandleOp(Call).value_or(HandleOp::Annotate) != HandleOp::Annotate)
        markCallSite(*Call, Twine(Sites++));
      if (Call->getMetadata(Precise)) {
        Call->setMetadata(Precise, nullptr);
        Call->addFnAttr(Attribute::get(Context, PreciseAttribute));
      }
    } else if (isa<GetElementPtrInst>(I) && I.getMetadata(NonUniform)) {
      // The mark does not say which index varies.
      for (Use &Index : cast<GetElementPtrInst>(I).indices())
        if (!isa<Constant>(Index) && Index->getType()->isIntegerTy()) {
          I.setMetadata(NonUniform, nullptr);
          markNonUniform(Index);
        }
    }
  }
}

void dxc::completeImportedForm(Module &M) {
  // Version 1 lacks the guards and the attributes of bodies, and mostly has
  // LLVM's `fast`.
  if (getVersion(M) == 1) {
    protectGlobals(M);
    setMark(M, getDxilLayout(M));
  }
  for (Function &F : M)
    if (!isGuarded(F)) {
      for_each(instructions(F), allowNonFinite);
      addGuards(F);
    }
}
