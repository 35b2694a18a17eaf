// The steps of LLVM's own instructions.
#include "DxilAnalysis/Precision.h"
#include "DxilRun/Interpreter/Combinations.h"
#include "DxilRun/Interpreter/Decoder.h"
#include "DxilRun/Interpreter/Steps.h"

#include "dxc/DXIL/Types.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

static unsigned countElements(const Type *T) {
  return T->isVectorTy() ? countParts(T) : 1;
}

static bool isWideInteger(const Type *T) {
  return T->isIntegerTy() && T->getIntegerBitWidth() > 64;
}

static bool holdsPointers(Slot Value) {
  return any_of(Value.Form->Leaves,
                [](const Leaf &Part) { return Part.Type->isPointerTy(); });
}

/// Whether a device may round the result of \p I otherwise than we do.
static bool isInexact(const Instruction &I) {
  if (!I.getType()->isFPOrFPVectorTy())
    return false;
  if (isa<FPTruncInst>(I))
    return I.getType()->getScalarType()->isHalfTy();
  if (const OpInfo *Op = getOpInfo(&I))
    return !isPrecise(I) &&
           (Op->has(OpProperty::Approximate) || Op->Code == OpCode::FDot ||
            Op->Code == OpCode::Dot2AddHalf);
  return hasPrecision(I) && !isa<CallInst>(I) && !isPrecise(I);
}

static bool isFloat(Slot Scalar) {
  return Scalar.Form->Leaves[0].Type->isFloatTy();
}

/// Most operands are results, which need no second flushing.
Slot Decoder::flush(Slot Scalar) {
  if (!FlushesDenormals || !isFloat(Scalar) || Normal.contains(Scalar.Row))
    return Scalar;
  Slot &Known = FlushedInBlock[Scalar.Row];
  if (!Known.Form) {
    Known = allocate(Scalar.Form->Leaves[0].Type);
    emit(steps::getComputation(1), Known, Scalar).Compute =
        Operation::forFlushing();
  }
  return Known;
}

void Decoder::emitComputation(Operation Compute, Slot Result,
                              ArrayRef<Slot> In) {
  SmallVector<Slot, Operation::MaxOperands> Operands;
  for (Slot Operand : In)
    Operands.push_back(flush(Operand));
  Step &New = emit(steps::getComputation(In.size()), Result, Operands);
  New.Compute = FlushesDenormals ? Compute.flushing() : Compute;
  New.IsInexact = isInexact(*Current);
  if (FlushesDenormals && isFloat(Result))
    Normal.insert(Result.Row);
}

bool Decoder::decodeElementwise(std::optional<Operation> Compute,
                                ArrayRef<const Value *> In) {
  if (!Compute)
    return false;
  define();
  for (unsigned I = 0; I != countElements(Current->getType()); ++I) {
    SmallVector<Slot, Operation::MaxOperands> Operands;
    for (const Value *Operand : In)
      Operands.push_back(element(Operand, I));
    emitComputation(*Compute, element(Current, I), Operands);
  }
  return true;
}

bool Decoder::decodeOperator(unsigned Opcode, ArrayRef<const Value *> In) {
  Type *From = In[0]->getType(), *To = Current->getType();
  if (any_of(In, [&](const Value *V) { return NonUniform.contains(V); }))
    NonUniform.insert(Current);
  if (isWideInteger(From) || isWideInteger(To)) {
    if (!Instruction::isShift(Opcode) &&
        !Instruction::isBitwiseLogicOp(Opcode) &&
        Opcode != Instruction::Trunc && Opcode != Instruction::ZExt)
      return false;
    Slot Result = define();
    emit(steps::computeOnBits, Result, {slot(In.front()), slot(In.back())})
        .Constant = Opcode;
    return true;
  }

  size_t First = C.Steps.size();
  if (!decodeElementwise(Operation::forInstruction(Opcode,
                                                   From->getScalarType(),
                                                   To->getScalarType()),
                         In))
    return false;
  if (is_contained({Instruction::And, Instruction::Or, Instruction::Mul},
                   Opcode))
    for (Step &New : drop_begin(C.Steps, First)) {
      New.Run = steps::computeAbsorbing;
      New.Constant =
          Opcode == Instruction::Or ? maxUIntN(To->getScalarSizeInBits()) : 0;
    }
  return true;
}

bool Decoder::decodeBitCast(const Value *From) {
  Type *To = Current->getType();
  if (From->getType()->getScalarSizeInBits() == To->getScalarSizeInBits())
    return alias(slot(From).Row);
  Slot Result = define();
  emit(steps::computeOnBits, Result, {slot(From), slot(From)}).Constant =
      Instruction::BitCast;
  return true;
}

bool Decoder::decodeSelect(const SelectInst &I) {
  const Value *Test = I.getCondition();
  const Value *Yes = I.getTrueValue(), *No = I.getFalseValue();
  Slot Result = define();
  if (!Test->getType()->isVectorTy()) {
    emit(steps::select, Result, {slot(Test), slot(Yes), slot(No)});
    return true;
  }
  for (unsigned K = 0; K != countElements(I.getType()); ++K)
    emit(steps::select, element(&I, K),
         {element(Test, K), element(Yes, K), element(No, K)});
  return true;
}

/// Nothing unless \p Index is a constant within \p Vector.
static std::optional<unsigned> getKnownElement(const Value *Vector,
                                               const Value *Index) {
  const auto *Known = dyn_cast<ConstantInt>(Index);
  if (!Known || Known->uge(countParts(Vector->getType())))
    return std::nullopt;
  return Known->getZExtValue();
}

bool Decoder::decodeExtraction(const ExtractElementInst &I) {
  const Value *Vector = I.getVectorOperand(), *Index = I.getIndexOperand();
  if (std::optional<unsigned> Known = getKnownElement(Vector, Index))
    return alias(element(Vector, *Known).Row);
  if (isWideInteger(I.getType()))
    return false;
  Slot Result = define();
  emit(steps::extractElement, Result, {slot(Vector), slot(Index)});
  return true;
}

bool Decoder::decodeInsertion(const Instruction &I) {
  const Value *Whole = I.getOperand(0), *Part = I.getOperand(1);
  // A chain that builds one value does so in place.
  if (isa<InsertElementInst, InsertValueInst>(Whole) && Whole->hasOneUse() &&
      cast<Instruction>(Whole)->getParent() == I.getParent())
    alias(slot(Whole).Row);
  else
    emitCopy(define(), slot(Whole));

  if (const auto *Member = dyn_cast<InsertValueInst>(&I))
    emitCopy(member(slot(&I), I.getType(), Member->getIndices()), slot(Part));
  else if (std::optional<unsigned> Known = getKnownElement(&I, I.getOperand(2)))
    emitCopy(element(&I, *Known), slot(Part));
  else if (isWideInteger(Part->getType()))
    return false;
  else
    emit(steps::insertElement, slot(&I), {slot(Part), slot(I.getOperand(2))});
  return true;
}

bool Decoder::decodeShuffle(const ShuffleVectorInst &I) {
  const Value *Nothing = UndefValue::get(I.getType()->getScalarType());
  unsigned Count = countElements(I.getOperand(0)->getType());
  place(Nothing);
  define();
  for (auto [K, Chosen] : enumerate(I.getShuffleMask()))
    emitCopy(element(&I, K), Chosen < 0 ? slot(Nothing)
                                        : element(I.getOperand(Chosen / Count),
                                                  Chosen % Count));
  return true;
}

bool Decoder::decodeAddress(const GEPOperator &I) {
  std::optional<AddressSum> Sum = Globals.decompose(I);
  if (!Sum)
    return false;
  SmallVector<Slot, 3> Operands = {slot(I.getPointerOperand())};
  for (const Value *Index : Sum->Indices)
    Operands.push_back(slot(Index));
  Slot Result = define();
  Step &New = emit(steps::computeAddress, Result, Operands);
  New.Constant = Sum->Constant;
  New.Strides = keep(ArrayRef(Sum->Strides));
  if (any_of(I.indices(),
             [&](const Value *Index) { return NonUniform.contains(Index); }))
    emit(steps::markNonUniform, Result);
  return true;
}

bool Decoder::decodeLoad(const LoadInst &I) {
  // The first word of a resource's struct holds its handle.
  bool IsResource =
      I.getType()->isStructTy() && all_of(I.users(), [](const User *Reader) {
        return isOp(Reader, OpCode::CreateHandleForLib);
      });
  Type *T = IsResource ? getHandleType(I.getContext()) : I.getType();
  if (!C.Types.get(T))
    return false;
  // A copy of that struct may have no more than a half of it.
  if (const Shape *Whole = C.Types.get(I.getType());
      IsResource && Whole && !Whole->Leaves.empty())
    T = Whole->Leaves[0].Type;
  Slot Result = Slots[&I] = allocate(T);
  if (holdsPointers(Result))
    return false;
  emit(steps::load, Result, slot(I.getPointerOperand()));
  return true;
}

bool Decoder::decodeUpdate(const AtomicRMWInst &I) {
  static constexpr std::pair<AtomicRMWInst::BinOp, Combination> Known[] = {
      {AtomicRMWInst::Add, Combination::Add},
      {AtomicRMWInst::Sub, Combination::Subtract},
      {AtomicRMWInst::And, Combination::And},
      {AtomicRMWInst::Or, Combination::Or},
      {AtomicRMWInst::Xor, Combination::Xor},
      {AtomicRMWInst::Min, Combination::Min},
      {AtomicRMWInst::Max, Combination::Max},
      {AtomicRMWInst::UMin, Combination::UnsignedMin},
      {AtomicRMWInst::UMax, Combination::UnsignedMax}};
  std::optional<Operation> Combine;
  for (auto [Spelling, Meaning] : Known)
    if (Spelling == I.getOperation())
      Combine = findCombination(Meaning, I.getType());
  if (!Combine && (I.getOperation() != AtomicRMWInst::Xchg ||
                   !I.getType()->isIntegerTy() || isWideInteger(I.getType())))
    return false;
  Slot Result = define();
  Step &New = emit(steps::updateAtomically, Result,
                   {slot(I.getPointerOperand()), slot(I.getValOperand())});
  New.Compute = Combine.value_or(Operation());
  return true;
}

bool Decoder::decodeInstruction(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Call:
    return decodeCall(cast<CallInst>(I));
  case Instruction::Freeze:
    // It is a guard, and nothing in DXIL.
    if (NonUniform.contains(I.getOperand(0)))
      NonUniform.insert(&I);
    return alias(slot(I.getOperand(0)).Row);
  case Instruction::BitCast:
  case Instruction::AddrSpaceCast:
    return decodeBitCast(I.getOperand(0));
  case Instruction::ICmp:
  case Instruction::FCmp:
    return decodeElementwise(
        Operation::forComparison(cast<CmpInst>(I).getPredicate(),
                                 I.getOperand(0)->getType()->getScalarType()),
        {I.getOperand(0), I.getOperand(1)});
  case Instruction::Select:
    return decodeSelect(cast<SelectInst>(I));
  case Instruction::ExtractValue:
    return alias(member(slot(I.getOperand(0)), I.getOperand(0)->getType(),
                        cast<ExtractValueInst>(I).getIndices())
                     .Row);
  case Instruction::ExtractElement:
    return decodeExtraction(cast<ExtractElementInst>(I));
  case Instruction::InsertValue:
  case Instruction::InsertElement:
    return decodeInsertion(I);
  case Instruction::ShuffleVector:
    return decodeShuffle(cast<ShuffleVectorInst>(I));
  case Instruction::GetElementPtr:
    return decodeAddress(cast<GEPOperator>(I));
  case Instruction::Alloca: {
    std::optional<Pointer> Address = Globals.getAddress(I);
    if (!Address)
      return false;
    Slot Result = define();
    C.Constants.push_back({Result.Row, Lo_32(Address->pack()), false});
    C.Constants.push_back({Result.Row + 1, Hi_32(Address->pack()), false});
    // Memory starts undefined, and the entry point runs only once.
    if (Self != C.Main || !I.getParent()->isEntryBlock())
      emit(steps::forget, {}, Result);
    return true;
  }
  case Instruction::Load:
    return decodeLoad(cast<LoadInst>(I));
  case Instruction::Store: {
    const auto &Store = cast<StoreInst>(I);
    Slot Stored = slot(Store.getValueOperand());
    if (holdsPointers(Stored))
      return false;
    emit(steps::store, {}, {slot(Store.getPointerOperand()), Stored});
    return true;
  }
  case Instruction::AtomicRMW:
    return decodeUpdate(cast<AtomicRMWInst>(I));
  case Instruction::AtomicCmpXchg: {
    const auto &Exchange = cast<AtomicCmpXchgInst>(I);
    Type *T = Exchange.getNewValOperand()->getType();
    if (!T->isIntegerTy() || isWideInteger(T))
      return false;
    Slot Result = define();
    emit(steps::updateAtomically, Result,
         {slot(Exchange.getPointerOperand()), slot(Exchange.getNewValOperand()),
          slot(Exchange.getCompareOperand())});
    return true;
  }
  default:
    return (I.isBinaryOp() || I.isUnaryOp() || I.isCast()) &&
           decodeOperator(I.getOpcode(), to_vector<2>(I.operand_values()));
  }
}
