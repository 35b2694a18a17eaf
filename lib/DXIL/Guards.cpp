#include "DXIL/Guards.h"
#include "DXIL/Denormals.h"
#include "DXIL/DerivativeInputs.h"
#include "DXIL/HiddenNoAlias.h"
#include "DXIL/ImportedForm.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace dxc;

static constexpr StringLiteral GuardedAttribute = "dxil.guarded";
static constexpr StringLiteral ExactAttribute = "dxil.exact";
static constexpr StringLiteral UnsignedWrapAttribute = "dxil.nuw";
static constexpr StringLiteral SignedWrapAttribute = "dxil.nsw";
static constexpr StringLiteral KeepName = "keep";

static constexpr unsigned GuardedOpcodes[] = {
    Instruction::UDiv,   Instruction::SDiv,   Instruction::URem,
    Instruction::SRem,   Instruction::Shl,    Instruction::LShr,
    Instruction::AShr,   Instruction::FPToUI, Instruction::FPToSI,
    Instruction::UIToFP, Instruction::SIToFP, Instruction::Trunc,
    Instruction::ZExt,   Instruction::SExt};

/// NAME, of a function dxil.NAME.TYPES.
static StringRef getGuardName(const Function *F) {
  StringRef Name = F && F->arg_size() <= 2 ? F->getName() : "";
  return Name.consume_front(FormPrefix) ? Name.split('.').first : "";
}

static std::optional<unsigned> findOpcode(StringRef Name) {
  if (!Name.empty())
    for (unsigned Opcode : GuardedOpcodes)
      if (Name == Instruction::getOpcodeName(Opcode))
        return Opcode;
  return std::nullopt;
}

bool dxc::isGuardFunction(const Function &F) {
  StringRef Name = getGuardName(&F);
  return F.isDeclaration() && (Name == KeepName || findOpcode(Name));
}

static bool takesOwnType(const CallInst &Call, unsigned Count) {
  return Call.arg_size() == Count && all_of(Call.args(), [&](const Value *V) {
           return V->getType() == Call.getType();
         });
}

bool dxc::isIdentityGuard(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  if (!Call)
    return isa<FreezeInst>(V);
  return takesOwnType(*Call, 1) &&
         getGuardName(Call->getCalledFunction()) == KeepName;
}

/// A stored module may use the name of a guard with any types.
static bool fitsOpcode(const CallInst &Call, unsigned Opcode) {
  if (!Instruction::isCast(Opcode))
    return takesOwnType(Call, 2) && Call.getType()->isIntOrIntVectorTy();
  return Call.arg_size() == 1 &&
         CastInst::castIsValid(Instruction::CastOps(Opcode), Call.getOperand(0),
                               Call.getType());
}

std::optional<GuardedOperator> dxc::getGuardedOperator(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  std::optional<unsigned> Opcode =
      Call ? findOpcode(getGuardName(Call->getCalledFunction())) : std::nullopt;
  if (!Opcode)
    return std::nullopt;
  if (!fitsOpcode(*Call, *Opcode))
    return std::nullopt;
  AttributeSet Flags = Call->getAttributes().getFnAttrs();
  return GuardedOperator{*Opcode, Flags.hasAttribute(ExactAttribute),
                         Flags.hasAttribute(UnsignedWrapAttribute),
                         Flags.hasAttribute(SignedWrapAttribute)};
}

unsigned dxc::getDxilOpcode(const Instruction &I) {
  std::optional<GuardedOperator> Guarded = getGuardedOperator(I);
  return Guarded ? Guarded->Opcode : I.getOpcode();
}

/// Whether \p V is a constant, each of whose lanes passes \p Test.
static bool isAlways(const Value *V, function_ref<bool(const APInt &)> Test) {
  const auto *C = dyn_cast<Constant>(V);
  auto Passes = [&](const Constant *Lane) {
    return isa_and_nonnull<ConstantInt>(Lane) &&
           Test(cast<ConstantInt>(Lane)->getValue());
  };
  const auto *Vector = dyn_cast<FixedVectorType>(V->getType());
  if (!C || !Vector)
    return Passes(C);
  return all_of(seq(Vector->getNumElements()),
                [&](unsigned I) { return Passes(C->getAggregateElement(I)); });
}

bool dxc::mayBeOutOfRange(const Instruction &I) {
  if (I.isIntDivRem()) {
    bool IsSigned = I.getOpcode() == Instruction::SDiv ||
                    I.getOpcode() == Instruction::SRem;
    return !isAlways(I.getOperand(1), [&](const APInt &Divisor) {
      return !Divisor.isZero() && !(IsSigned && Divisor.isAllOnes());
    });
  }
  if (!I.isShift())
    return isa<FPToUIInst, FPToSIInst>(I);
  // DXC masks each count, unless it can tell that it need not.
  Value *Limit = I.getOperand(1);
  if (Value *Mask = nullptr;
      match(Limit, m_ZExtOrSelf(m_And(m_Value(), m_Value(Mask)))))
    Limit = Mask;
  return !isAlways(Limit, [&](const APInt &Count) {
    return Count.ult(I.getType()->getScalarSizeInBits());
  });
}

bool dxc::convertsMinimumPrecision(const Instruction &I) {
  if (!I.isCast() || !is_contained(GuardedOpcodes, I.getOpcode()))
    return false;
  Type *Short = I.getType()->getScalarType();
  Type *Other = I.getOperand(0)->getType()->getScalarType();
  if (!Short->isIntegerTy(16))
    std::swap(Short, Other);
  return Short->isIntegerTy(16) && !Other->isIntegerTy(1) &&
         I.getDataLayout().getTypeAllocSize(Short) > 2;
}

bool dxc::hasDenormal(const Value &V) {
  const auto *C = dyn_cast<Constant>(&V);
  if (!C || !C->getType()->getScalarType()->isFloatTy())
    return false;
  if (const auto *Real = dyn_cast<ConstantFP>(C))
    return Real->getValueAPF().isDenormal();
  const auto *Vector = dyn_cast<FixedVectorType>(C->getType());
  return Vector && any_of(seq(Vector->getNumElements()), [&](unsigned I) {
           const Constant *Lane = C->getAggregateElement(I);
           return Lane && hasDenormal(*Lane);
         });
}

bool dxc::mustFlush(const Instruction &I) {
  return I.isBinaryOp() && I.getType()->getScalarType()->isFloatTy() &&
         getDenormalMode(*I.getFunction()) == FlushDenormals;
}

static void printSuffix(raw_ostream &OS, Type *T) {
  OS << '.';
  if (auto *Vector = dyn_cast<FixedVectorType>(T))
    OS << 'v' << Vector->getNumElements();
  if (T->isStructTy())
    OS << T->getStructName();
  else
    OS << (T->isFPOrFPVectorTy() ? 'f' : 'i') << T->getScalarSizeInBits();
}

static CallInst *createGuard(StringRef Name, Type *Result,
                             ArrayRef<Value *> Operands,
                             BasicBlock::iterator Place) {
  SmallString<32> Symbol;
  raw_svector_ostream OS(Symbol);
  OS << FormPrefix << Name;
  printSuffix(OS, Result);
  SmallVector<Type *, 2> Parameters(Operands.size(), Operands[0]->getType());
  if (Parameters[0] != Result)
    printSuffix(OS, Parameters[0]);

  auto *Signature = FunctionType::get(Result, Parameters, /*isVarArg=*/false);
  Module &M = *Place->getModule();
  Function *Callee = M.getFunction(Symbol);
  if (!Callee || Callee->getFunctionType() != Signature) {
    Callee =
        Function::Create(Signature, GlobalValue::ExternalLinkage, Symbol, M);
    Callee->setDoesNotAccessMemory();
    Callee->setDoesNotThrow();
    Callee->setWillReturn();
    // An operator never traps, and no pass moves or copies a convergent call.
    Callee->addFnAttr(Name == KeepName ? Attribute::Convergent
                                       : Attribute::Speculatable);
  }
  return CallInst::Create(Callee, Operands, "", Place);
}

static void replaceInstruction(Instruction &Old, Instruction &New) {
  New.takeName(&Old);
  New.copyMetadata(Old);
  Old.replaceAllUsesWith(&New);
  Old.eraseFromParent();
}

Instruction &dxc::guardOperator(Instruction &I) {
  assert(is_contained(GuardedOpcodes, I.getOpcode()));
  CallInst *Call =
      createGuard(I.getOpcodeName(), I.getType(),
                  SmallVector<Value *, 2>(I.operand_values()), I.getIterator());
  auto AddIf = [&](bool IsSet, StringRef Flag) {
    if (IsSet)
      Call->addFnAttr(Attribute::get(I.getContext(), Flag));
  };
  AddIf(isa<PossiblyExactOperator>(I) && I.isExact(), ExactAttribute);
  if (I.getOpcode() == Instruction::Shl) {
    AddIf(I.hasNoUnsignedWrap(), UnsignedWrapAttribute);
    AddIf(I.hasNoSignedWrap(), SignedWrapAttribute);
  }
  replaceInstruction(I, *Call);
  return *Call;
}

Instruction &dxc::restoreOperator(Instruction &Call, GuardedOperator Guarded) {
  Instruction *New = nullptr;
  if (Instruction::isCast(Guarded.Opcode))
    New = CastInst::Create(Instruction::CastOps(Guarded.Opcode),
                           Call.getOperand(0), Call.getType());
  else
    New = BinaryOperator::Create(Instruction::BinaryOps(Guarded.Opcode),
                                 Call.getOperand(0), Call.getOperand(1));
  if (isa<PossiblyExactOperator>(New))
    New->setIsExact(Guarded.IsExact);
  if (Guarded.Opcode == Instruction::Shl) {
    New->setHasNoUnsignedWrap(Guarded.HasNoUnsignedWrap);
    New->setHasNoSignedWrap(Guarded.HasNoSignedWrap);
  }
  New->insertBefore(Call.getIterator());
  replaceInstruction(Call, *New);
  return *New;
}

/// The first place in \p F at which \p V has its value.
static BasicBlock::iterator getPlaceAfter(Value &V, Function &F) {
  auto *I = dyn_cast<Instruction>(&V);
  return I ? *I->getInsertionPointAfterDef()
           : F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

/// Passes each of \p Uses through a guard that stays where its value is made.
static void keepInPlace(Function &F, ArrayRef<Use *> Uses) {
  SmallDenseMap<Value *, Value *, 8> Guards;
  for (Use *U : Uses) {
    Value *V = U->get();
    Value *&Guard = Guards[V];
    if (!Guard)
      Guard = createGuard(KeepName, V->getType(), V, getPlaceAfter(*V, F));
    U->set(Guard);
  }
}

/// LLVM would sink these towards their users, into branches that a part of the
/// quad skips.
static bool guardDerivativeInputs(Function &F) {
  if (F.size() == 1)
    return false;
  SmallVector<Use *, 16> Exposed;
  for (Use *U : findDerivativeInputs(F, /*ThroughCalls=*/true)) {
    auto *Definition = dyn_cast<Instruction>(U->get());
    auto *User = cast<Instruction>(U->getUser());
    BasicBlock *Home =
        Definition ? Definition->getParent() : &F.getEntryBlock();
    if (isa<StoreInst>(User) || User->getParent() != Home)
      Exposed.push_back(U);
  }
  keepInPlace(F, Exposed);
  return !Exposed.empty();
}

bool dxc::addBranchGuards(Function &F) {
  bool Added = guardDerivativeInputs(F);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if ((I.isBinaryOp() || I.isCast()) &&
        (mayBeOutOfRange(I) || convertsMinimumPrecision(I))) {
      guardOperator(I);
      Added = true;
    }
  return Added;
}

static bool isNumber(const Value &V) {
  return V.getType()->getScalarSizeInBits() != 0;
}

/// Whether LLVM may find that \p I reads what was never set, or what is not
/// there. \p Written has the addresses that the entry block has written.
static bool mayReadNothing(const Instruction &I,
                           const SmallPtrSetImpl<const Value *> &Written) {
  if (isa<PHINode>(I))
    return any_of(I.operand_values(), IsaPred<UndefValue>);
  if (isa<ExtractElementInst, InsertElementInst>(I))
    return !isa<ConstantInt>(I.getOperand(I.getNumOperands() - 1));
  const auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load || Written.contains(Load->getPointerOperand()))
    return false;
  const Value *Address = Load->getPointerOperand();
  const auto *Variable = dyn_cast<GlobalVariable>(getUnderlyingObject(Address));
  if (!Variable)
    return Load->getPointerAddressSpace() == 0;
  if (!Variable->hasInitializer() ||
      !(Variable->hasLocalLinkage() || Variable->isConstant()))
    return false;
  return !isa<Constant>(Address) || isa<UndefValue>(Variable->getInitializer());
}

/// Whether undef, as \p Operand, only stands for "none".
static bool takesUndef(const Use &Operand) {
  const User *I = Operand.getUser();
  return isa<PHINode, ShuffleVectorInst, InsertValueInst>(I) || getOpInfo(I) ||
         (isa<InsertElementInst>(I) && Operand.getOperandNo() == 0);
}

/// Whether LLVM would fold \p Operand, a constant, and skip a flush.
static bool hidesFlush(const Use &Operand) {
  const auto &I = *cast<Instruction>(Operand.getUser());
  if (hasDenormal(*Operand))
    return !getOpInfo(&I);
  return match(Operand.get(), m_CombineOr(m_AnyZeroFP(), m_FPOne())) &&
         mustFlush(I);
}

/// Before SM 6.6 a library names a resource by loading it as a struct, which
/// InstCombine would do field by field.
static bool loadsResource(const Instruction &I) {
  return isa<LoadInst>(I) && I.getType()->isStructTy() && !mustStayWhole(I);
}

/// IgnoreHit hands back the payload, though it is not given it. With noalias,
/// LLVM would drop the stores that only such an exit sees.
static void exposePayload(Function &F) {
  auto EndsShader = [](const Instruction &I) {
    const OpInfo *Op = getOpInfo(&I);
    return Op && Op->has(OpProperty::EndsInvocation);
  };
  if (none_of(F.args(), std::mem_fn(&Argument::hasNoAliasAttr)) ||
      none_of(instructions(F), EndsShader))
    return;
  for (Argument &Parameter : F.args())
    if (Parameter.hasNoAliasAttr()) {
      Parameter.removeAttr(Attribute::NoAlias);
      Parameter.addAttr(Attribute::get(F.getContext(), HiddenNoAlias));
    }
}

void dxc::addGuards(Function &F) {
  if (F.empty())
    return;
  F.addFnAttr(GuardedAttribute);
  addBranchGuards(F);
  exposePayload(F);

  // To LLVM a branch on an undefined value cannot happen, nor can what leads
  // to it. A device reads some value and goes on.
  SmallPtrSet<const Value *, 16> Written;
  SmallVector<Instruction *, 16> Reads;
  SmallVector<Use *, 4> Flushed;
  for (Instruction &I : instructions(F)) {
    if (isNumber(I) && !I.use_empty() && mayReadNothing(I, Written))
      Reads.push_back(&I);
    else if (loadsResource(I) && !I.use_empty())
      setVolatile(I, true);
    if (isa<StoreInst>(I) && I.getParent()->isEntryBlock())
      Written.insert(I.getOperand(1));
    for (Use &Operand : I.operands()) {
      if (!isa<Constant>(Operand) || isa<ConstantInt, Function>(Operand))
        continue;
      if (isa<UndefValue>(Operand) && isNumber(*Operand) &&
          !isa<AllocaInst>(I) && !takesUndef(Operand))
        Operand = new FreezeInst(Operand, "", I.getIterator());
      else if (hidesFlush(Operand))
        Flushed.push_back(&Operand);
    }
  }
  for (Instruction *I : Reads) {
    auto *Frozen = new FreezeInst(I, "", getPlaceAfter(*I, F));
    I->replaceUsesWithIf(Frozen, [&](Use &U) { return U.getUser() != Frozen; });
  }
  keepInPlace(F, Flushed);
}

bool dxc::isGuarded(const Function &F) {
  return F.hasFnAttribute(GuardedAttribute);
}

void dxc::removeGuards(Function &F) {
  F.removeFnAttr(GuardedAttribute);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (loadsResource(I) && I.isVolatile()) {
      setVolatile(I, false);
      if (I.use_empty())
        I.eraseFromParent();
      continue;
    }
    constexpr unsigned MostOperands = 3;
    if (!isa<CallInst, FreezeInst>(I) || I.getNumOperands() > MostOperands)
      continue;
    if (std::optional<GuardedOperator> Guarded = getGuardedOperator(I)) {
      restoreOperator(I, *Guarded);
    } else if (isIdentityGuard(I)) {
      Value *V = I.getOperand(0);
      // All users must see one value. Unreachable code may define one by
      // itself.
      if (V == &I || (isa<UndefValue>(V) && !I.hasOneUse()))
        V = Constant::getNullValue(I.getType());
      I.replaceAllUsesWith(V);
      I.eraseFromParent();
    }
  }
}
