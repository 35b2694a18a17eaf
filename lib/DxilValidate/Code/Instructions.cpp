#include "DXIL/Guards.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/StructNames.h"
#include "DXIL/WellFormed.h"
#include "DxilIO/Read/Traces.h"
#include "DxilValidate/Code/CodeRules.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"

using namespace llvm;
using namespace dxc;

constexpr unsigned GenericAddressSpace = 4, NodeRecordAddressSpace = 6;

static bool isAllowed(const Subject &S, const Instruction &I, unsigned Opcode) {
  Stage Kind = S.Info.Model.Kind;
  bool HasLibraryCode = Kind == Stage::Library || Kind == Stage::Mesh ||
                        Kind == Stage::Amplification;
  switch (Opcode) {
  case Instruction::Ret:
  case Instruction::Br:
  case Instruction::Switch:
  case Instruction::Alloca:
  case Instruction::Load:
  case Instruction::Store:
  case Instruction::GetElementPtr:
  case Instruction::AtomicCmpXchg:
  case Instruction::AtomicRMW:
  case Instruction::ICmp:
  case Instruction::FCmp:
  case Instruction::PHI:
  case Instruction::Select:
  case Instruction::ExtractValue:
    return true;
  case Instruction::Call:
    return cast<CallInst>(I).getCalledFunction();
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
    return HasLibraryCode || S.hasModel(9);
  case Instruction::Unreachable: {
    const OpInfo *Op = I.getPrevNode() ? getOpInfo(I.getPrevNode()) : nullptr;
    return HasLibraryCode && Op && Op->has(OpProperty::EndsInvocation);
  }
  case Instruction::PtrToInt:
  case Instruction::PtrToAddr:
  case Instruction::IntToPtr:
    return false;
  default:
    return Instruction::isBinaryOp(Opcode) || Instruction::isCast(Opcode);
  }
}

static void checkInteger(Subject &S, const Instruction &I, Type *T) {
  if (T->isIntegerTy(8))
    S.Found.add(Rule::ByteValue, I);
  else if (T->isIntegerTy())
    checkType(S, T, I);
}

static void checkOperands(Subject &S, const Instruction &I) {
  for (const Use &Operand : I.operands()) {
    const auto *Expression = dyn_cast<ConstantExpr>(Operand);
    bool IsUndefined = Expression
                           ? any_of(Expression->operands(), IsaPred<UndefValue>)
                           : isUndefined(Operand) && !mayBeUndefined(Operand);
    if (IsUndefined)
      S.Found.add(Rule::NoReadingUninitialized, I, "operand {0} is undefined",
                  Operand.getOperandNo());
    checkInteger(S, I, Operand->getType());
  }
}

/// The types are those of two values, or what two pointers point at.
static void checkCast(Subject &S, const Instruction &I, Type *From, Type *To,
                      bool OfPointers) {
  if (OfPointers) {
    if (S.getSize(From) != S.getSize(To))
      return S.Found.add(Rule::PtrBitCast, I,
                         "a pointer to {0} is used as one to {1}, which has "
                         "another size",
                         describeType(From), describeType(To));
    From = stripArrays(From);
    To = stripArrays(To);
  }
  auto IsStruct = [](Type *T) { return T->isStructTy() || isObjectType(T); };
  auto IsShort = [](Type *T) {
    return (T->isIntegerTy() || T->isHalfTy()) &&
           T->getScalarSizeInBits() <= 24;
  };
  bool HasMatrix = isMatrixType(From) || isMatrixType(To);
  if (HasMatrix || (!S.isLibrary() && (IsStruct(From) || IsStruct(To))))
    S.Found.add(Rule::StructBitCast, I, "{0} is cast to {1}",
                describeType(From), describeType(To));
  else if (S.hasMinPrecision() && (IsShort(From) || IsShort(To)))
    S.Found.add(Rule::MinPrecisionBitCast, I);
}

/// Where \p Pointer has another pointee than its user needs, the writer steps
/// into first members as far as that helps, and then casts.
static void checkImpliedCast(Subject &S, const Use &Pointer) {
  Type *Needed = S.Pointees.getNeededType(Pointer);
  Type *From = S.findPointee(Pointer);
  if (!Needed || !From || From == getPointeeOrSelf(Needed))
    return;
  Type *To = getPointeeOrSelf(Needed);
  // A constant is cast in a constant, where only a matrix matters.
  if (isa<Constant>(Pointer) && !isMatrixType(stripArrays(From)) &&
      !isMatrixType(To))
    return;
  // Or it takes the address of a struct for that of its first field.
  if (const auto *Address = dyn_cast<GetElementPtrInst>(Pointer)) {
    SmallVector<Value *, 4> Indices(Address->indices());
    while (Indices.size() > 1 && isa<Constant>(Indices.back()) &&
           cast<Constant>(Indices.pop_back_val())->isNullValue())
      if (GetElementPtrInst::getIndexedType(Address->getSourceElementType(),
                                            Indices) == To)
        return;
  }
  for (Type *T = From; T; T = S.Pointees.getElement(T, 0)) {
    if (T == To)
      return;
    if (S.getSize(T) == S.getSize(To))
      From = T;
  }
  checkCast(S, *cast<Instruction>(Pointer.getUser()), From, To,
            /*OfPointers=*/true);
}

static void checkBounds(Subject &S, const GetElementPtrInst &Address) {
  // DXC's validator adds in 32 bits, so it accepts the index -1.
  uint32_t End = S.Layout.getSize(Address.getResultElementType());
  for (auto It = gep_type_begin(Address); It != gep_type_end(Address); ++It) {
    const auto *Index = dyn_cast<ConstantInt>(It.getOperand());
    if (!Index || Index->getBitWidth() > 64)
      return;
    if (StructType *Struct = It.getStructTypeOrNull())
      End += S.Layout.getOffsets(Struct)[Index->getZExtValue()];
    else
      End += Index->getSExtValue() * S.Layout.getSize(It.getIndexedType());
  }
  S.Found.require(End <= S.Layout.getSize(Address.getSourceElementType()),
                  Rule::InBoundsAccess, Address);
}

/// The pointer that \p Pointer is an offset or a cast of.
static const Value *findBase(const Value *Pointer) {
  SmallPtrSet<const Value *, 4> Seen;
  while (isa<GEPOperator, BitCastOperator>(Pointer) &&
         Seen.insert(Pointer).second)
    Pointer = cast<User>(Pointer)->getOperand(0);
  return Pointer;
}

static void checkAtomic(Subject &S, const Instruction &I) {
  const Value *Pointer = I.getOperand(0), *Operand = I.getOperand(1);
  S.Found.require(!Operand->getType()->isIntegerTy(64) || S.hasModel(6),
                  Rule::OpcodeInInvalidFunction, I,
                  "64-bit atomics need shader model 6.6");
  unsigned Space = Pointer->getType()->getPointerAddressSpace();
  S.Found.require(Space == GroupSharedAddressSpace ||
                      Space == NodeRecordAddressSpace,
                  Rule::AtomicOpNonGroupsharedOrRecord, I);
  const auto *Variable = dyn_cast<GlobalVariable>(findBase(Pointer));
  S.Found.require(!Variable || !Variable->isConstant(), Rule::AtomicConst, I);
}

static bool isOpResult(Subject &S, Type *T) {
  if (S.OpResults.contains(T))
    return true;
  static constexpr StringLiteral Names[] = {
      "ResRet",  "CBufRet",    "i32c",      "twoi32",     "fouri32",
      "fouri16", "Dimensions", "SamplePos", "splitdouble"};
  auto *Struct = dyn_cast<StructType>(T);
  StringRef Name = Struct && Struct->hasName() ? getUnmarkedName(*Struct) : "";
  if (!Name.consume_front("dx.types.") ||
      !is_contained(Names, Name.split('.').first))
    return false;
  S.OpResults.insert(T);
  return true;
}

static void checkDivisor(Subject &S, const Instruction &I, Rule Broken) {
  const auto *Divisor = dyn_cast<ConstantInt>(skipGuards(I.getOperand(1)));
  S.Found.require(!Divisor || !Divisor->isZero(), Broken, I);
}

static void checkTypeOf(Subject &S, const Instruction &I, const Value *V) {
  Type *T = V->getType();
  if (Type *Typed = hasPointer(T) ? S.Pointees.getType(V) : T)
    checkType(S, Typed, I);
}

static void checkByOpcode(Subject &S, const Instruction &I, unsigned Opcode) {
  switch (Opcode) {
  case Instruction::GetElementPtr:
    checkBounds(S, cast<GetElementPtrInst>(I));
    if (!S.isLibrary() && any_of(I.operand_values(), getNonUniformIndex))
      S.Found.add(Rule::UnknownAttachment, I,
                  "only a library can have !dx.nonuniform");
    [[fallthrough]];
  case Instruction::Alloca:
    if (Type *Pointee = S.findPointee(&I))
      checkType(S, Pointee, I);
    return;
  case Instruction::Load:
    return checkTypeOf(S, I, &I);
  case Instruction::Store:
    return checkTypeOf(S, I, I.getOperand(0));
  case Instruction::ExtractValue:
    S.Found.require(isa<AtomicCmpXchgInst>(I.getOperand(0)) ||
                        isOpResult(S, I.getOperand(0)->getType()),
                    Rule::ExtractValue, I);
    return;
  case Instruction::SDiv:
    return checkDivisor(S, I, Rule::NoIDivByZero);
  case Instruction::UDiv:
    return checkDivisor(S, I, Rule::NoUDivByZero);
  case Instruction::AddrSpaceCast: {
    const auto &Cast = cast<AddrSpaceCastInst>(I);
    S.Found.require(Cast.getSrcAddressSpace() == GenericAddressSpace ||
                        Cast.getDestAddressSpace() == GenericAddressSpace,
                    Rule::NoGenericPtrAddrSpaceCast, I);
    return;
  }
  case Instruction::BitCast: {
    const Value *Operand = I.getOperand(0);
    if (!I.getType()->isPointerTy())
      return checkCast(S, I, Operand->getType(), I.getType(), false);
    Type *Needed = S.Pointees.getNeededType(I.getOperandUse(0));
    Type *From = Needed ? getPointeeOrSelf(Needed) : S.findPointee(Operand);
    Type *To = S.findPointee(&I);
    if (From && To && From != To)
      checkCast(S, I, From, To, /*OfPointers=*/true);
    return;
  }
  case Instruction::AtomicCmpXchg:
  case Instruction::AtomicRMW:
    return checkAtomic(S, I);
  default:
    return;
  }
}

static void checkResult(Subject &S, const Instruction &I) {
  Type *T = I.getType();
  if (!T->isPointerTy())
    return checkInteger(S, I, stripArrays(T));
  if (Type *Pointee = S.findPointee(&I))
    checkInteger(S, I, stripArrays(Pointee));
  if (T->getPointerAddressSpace() == GroupSharedAddressSpace)
    S.Found.require(isa<GlobalVariable>(findBase(&I)), Rule::GroupSharedPointer,
                    I);
}

/// Most instructions are such, and no rule here is about them.
static bool isMathOnDefinedFloats(const Instruction &I) {
  auto IsDefined = [](const Value *V) {
    if (const auto *Call = dyn_cast<CallInst>(V))
      return !isIdentityGuard(*Call);
    return isa<BinaryOperator, ExtractValueInst, PHINode, ConstantFP>(V);
  };
  return I.isBinaryOp() && I.getType()->isFloatTy() &&
         all_of(I.operand_values(), IsDefined);
}

void dxc::checkInstruction(Subject &S, const Instruction &I) {
  if (isMathOnDefinedFloats(I) || isIdentityGuard(I) ||
      I.isLifetimeStartOrEnd())
    return;
  unsigned Opcode = getDxilOpcode(I);
  if (!isAllowed(S, I, Opcode))
    return S.Found.add(Rule::InstructionAllowed, I, "{0} has no such '{1}'",
                       S.Info.Model.getProfile(), I.getOpcodeName());
  for (const Use &Operand : I.operands())
    if (Operand->getType()->isPointerTy() && !isa<Function>(Operand))
      checkImpliedCast(S, Operand);

  // An unused cast of a variable is what a lifetime marker leaves behind.
  bool IsForMarker = isa<BitCastInst>(I) && I.getType()->isPointerTy() &&
                     I.use_empty() && !findUnusedCast(I) && S.hasModel(6);
  if (Opcode == Instruction::Call || IsForMarker)
    return;
  checkOperands(S, I);
  checkResult(S, I);
  checkByOpcode(S, I, Opcode);
}
