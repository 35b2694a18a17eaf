// LLVM's own instructions on values.
#include "DXIL/Guards.h"
#include "Spirv/FromDxil/Translation.h"

using namespace llvm;

namespace dxc::vulkan {

static Op binaryOpcode(unsigned Opcode) {
  switch (Opcode) {
  case Instruction::Add:
    return Op::OpIAdd;
  case Instruction::Sub:
    return Op::OpISub;
  case Instruction::Mul:
    return Op::OpIMul;
  case Instruction::UDiv:
    return Op::OpUDiv;
  case Instruction::SDiv:
    return Op::OpSDiv;
  case Instruction::URem:
    return Op::OpUMod;
  case Instruction::SRem:
    return Op::OpSRem;
  case Instruction::Shl:
    return Op::OpShiftLeftLogical;
  case Instruction::LShr:
    return Op::OpShiftRightLogical;
  case Instruction::AShr:
    return Op::OpShiftRightArithmetic;
  case Instruction::And:
    return Op::OpBitwiseAnd;
  case Instruction::Or:
    return Op::OpBitwiseOr;
  case Instruction::Xor:
    return Op::OpBitwiseXor;
  case Instruction::FAdd:
    return Op::OpFAdd;
  case Instruction::FSub:
    return Op::OpFSub;
  case Instruction::FMul:
    return Op::OpFMul;
  case Instruction::FDiv:
    return Op::OpFDiv;
  default:
    return Op::OpFRem;
  }
}

static Id emitLogical(Emitter &E, Op Opcode, Id A, Id B) {
  switch (Opcode) {
  case Op::OpBitwiseAnd:
  case Op::OpIMul:
    return E.test(Op::OpLogicalAnd, {A, B});
  case Op::OpBitwiseOr:
    return E.test(Op::OpLogicalOr, {A, B});
  case Op::OpBitwiseXor:
  case Op::OpIAdd:
  case Op::OpISub:
    return E.test(Op::OpLogicalNotEqual, {A, B});
  case Op::OpUMod:
  case Op::OpSRem:
    return E.boolean(false);
  default:
    // A bit can only be divided by one and shifted by zero.
    return A;
  }
}

static Id emitBinary(Emitter &E, const Instruction &I, Id A, Id B) {
  Op Opcode = binaryOpcode(I.getOpcode());
  if (I.getType()->isIntOrIntVectorTy(1))
    return emitLogical(E, Opcode, A, B);
  // In DXIL, the lack of "fast" is what makes an instruction precise.
  if (I.getType()->isFPOrFPVectorTy())
    return E.exact(E.apply(Opcode, {A, B}), !I.hasAllowReassoc());
  // A shift takes the low bits of its count, which Vulkan does not promise.
  if (I.isShift() && mayBeOutOfRange(I))
    B = E.apply(Op::OpBitwiseAnd,
                {B, E.like(B, I.getType()->getScalarSizeInBits() - 1)});
  // Vulkan leaves the remainder of a negative number undefined.
  if (Opcode == Op::OpSRem)
    return E.apply(Op::OpISub, {A, E.multiply(E.apply(Op::OpSDiv, {A, B}), B)});
  if (Opcode == Op::OpIAdd)
    return E.add(A, B);
  if (Opcode == Op::OpUDiv || Opcode == Op::OpUMod)
    return E.divideOrOnes(Opcode, A, B);
  return E.apply(Opcode, {A, B});
}

static Id emitComparison(Emitter &E, CmpInst::Predicate Predicate, Id A, Id B) {
  // Both in the order of LLVM's predicates.
  static constexpr Op IntegerOps[] = {
      Op::OpIEqual,       Op::OpINotEqual,
      Op::OpUGreaterThan, Op::OpUGreaterThanEqual,
      Op::OpULessThan,    Op::OpULessThanEqual,
      Op::OpSGreaterThan, Op::OpSGreaterThanEqual,
      Op::OpSLessThan,    Op::OpSLessThanEqual};
  static constexpr Op FloatOps[][2] = {
      {Op::OpFOrdEqual, Op::OpFUnordEqual},
      {Op::OpFOrdGreaterThan, Op::OpFUnordGreaterThan},
      {Op::OpFOrdGreaterThanEqual, Op::OpFUnordGreaterThanEqual},
      {Op::OpFOrdLessThan, Op::OpFUnordLessThan},
      {Op::OpFOrdLessThanEqual, Op::OpFUnordLessThanEqual},
      {Op::OpFOrdNotEqual, Op::OpFUnordNotEqual}};

  if (CmpInst::isIntPredicate(Predicate)) {
    // A true bit is -1, which is right for both kinds of order.
    if (E.typeOf(A) == E.boolType())
      for (Id *Bit : {&A, &B})
        *Bit = E.select(*Bit, E.uint32(-1), E.uint32(0));
    return E.test(IntegerOps[Predicate - CmpInst::ICMP_EQ], {A, B});
  }
  if (Predicate == CmpInst::FCMP_FALSE || Predicate == CmpInst::FCMP_TRUE)
    return E.boolean(Predicate == CmpInst::FCMP_TRUE);
  if (Predicate == CmpInst::FCMP_ORD || Predicate == CmpInst::FCMP_UNO) {
    Id Unordered = E.test(Op::OpLogicalOr,
                          {E.test(Op::OpIsNan, A), E.test(Op::OpIsNan, B)});
    return Predicate == CmpInst::FCMP_UNO ? Unordered
                                          : E.test(Op::OpLogicalNot, Unordered);
  }
  return E.test(FloatOps[Predicate % 8 - 1][Predicate / 8], {A, B});
}

static Id emitCast(Emitter &E, unsigned Opcode, Id Type, Id Value) {
  bool Signed = is_contained(
      {Instruction::SExt, Instruction::SIToFP, Instruction::FPToSI}, Opcode);
  if (E.typeOf(Value) == E.boolType())
    return E.select(Value,
                    E.isFloat(Type) ? E.real(Type, Signed ? -1 : 1)
                                    : E.number(Type, Signed ? -1 : 1),
                    E.zero(Type));
  if (Type == E.boolType())
    return E.fromBits(Type, E.mask(E.isFloat(E.typeOf(Value))
                                       ? E.floatToInteger(Value, 32, Signed)
                                       : Value,
                                   1));
  switch (Opcode) {
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return E.floatToInteger(Value, E.widthOf(Type), Signed);
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return E.emit(Signed ? Op::OpConvertSToF : Op::OpConvertUToF, Type, Value);
  case Instruction::FPTrunc:
    // Or a driver may drop the rounding along with a later widening.
    return E.exact(E.resize(Value, E.widthOf(Type)));
  default:
    return E.resize(Value, E.widthOf(Type), Signed);
  }
}

static std::optional<Lowered> translateBitCast(Translation &T,
                                               const Instruction &I) {
  Emitter &E = T.E;
  unsigned From = I.getOperand(0)->getType()->getScalarSizeInBits();
  unsigned To = I.getType()->getScalarSizeInBits();
  if (From < 8 || To < 8)
    return std::nullopt;
  Ids Pieces, Result;
  for (Id Part : T.parts(I.getOperand(0)))
    Pieces.append(E.slice(E.toBits(Part), std::min(From, To)));
  size_t Count = std::max(1U, To / From);
  for (size_t At = 0; At != Pieces.size(); At += Count)
    Result.push_back(E.bitcast(T.scalarType(I.getType()),
                               E.join(ArrayRef(Pieces).slice(At, Count))));
  return Result;
}

static Lowered translateSelect(Translation &T, const SelectInst &Select) {
  Lowered Result = T.get(Select.getTrueValue());
  Lowered Other = T.get(Select.getFalseValue());
  T.unify(Result, Other);
  Ids Conditions = T.parts(Select.getCondition());
  Conditions.resize(Result.Parts.size(), Id(Conditions[0]));
  Result.Parts =
      mapParts({Conditions, Result.Parts, Other.Parts},
               [&](ArrayRef<Id> X) { return T.E.select(X[0], X[1], X[2]); });
  return Result;
}

/// The first part of the member of \p Aggregate at \p Indices.
static size_t positionOf(Translation &T, Type *Aggregate,
                         ArrayRef<unsigned> Indices) {
  size_t Position = 0;
  for (unsigned Index : Indices) {
    if (Aggregate->isArrayTy())
      Position += Index * T.partTypes(Aggregate->getArrayElementType()).size();
    else
      for (Type *Member : Aggregate->subtypes().take_front(Index))
        Position += T.partTypes(Member).size();
    Aggregate = ExtractValueInst::getIndexedType(Aggregate, Index);
  }
  return Position;
}

static Id extractElement(Emitter &E, const Ids &Parts, Id Index) {
  if (std::optional<uint64_t> Known = E.known(Index))
    return Parts[std::min<uint64_t>(*Known, Parts.size() - 1)];
  Id Result = Parts[0];
  for (size_t I = 1; I != Parts.size(); ++I)
    Result = E.select(E.equal(Index, E.like(Index, I)), Parts[I], Result);
  return Result;
}

static Ids insertElement(Emitter &E, Ids Parts, Id Value, Id Index) {
  if (std::optional<uint64_t> Known = E.known(Index)) {
    Parts[std::min<uint64_t>(*Known, Parts.size() - 1)] = Value;
    return Parts;
  }
  for (auto [I, Part] : enumerate(Parts))
    Part = E.select(E.equal(Index, E.like(Index, I)), Value, Part);
  return Parts;
}

static std::optional<Lowered> translateAggregate(Translation &T,
                                                 const Instruction &I) {
  auto Index = [&](unsigned Operand) {
    return T.E.resize(T.E.toBits(T.scalar(I.getOperand(Operand))), 32);
  };
  Ids Parts = T.parts(I.getOperand(0));
  if (isa<ExtractElementInst>(I))
    return Ids{extractElement(T.E, Parts, Index(1))};
  if (isa<InsertElementInst>(I)) {
    Id Value = T.scalar(I.getOperand(1));
    return insertElement(T.E, Parts, Value, Index(2));
  }
  if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    Parts.append(T.parts(I.getOperand(1)));
    Ids Result;
    for (int From : Shuffle->getShuffleMask())
      Result.push_back(Parts[std::max(From, 0)]);
    return Result;
  }
  Type *Whole = I.getOperand(0)->getType();
  if (const auto *Extract = dyn_cast<ExtractValueInst>(&I))
    return Ids(
        ArrayRef(Parts).slice(positionOf(T, Whole, Extract->getIndices()),
                              T.partTypes(I.getType()).size()));
  copy(T.parts(I.getOperand(1)),
       &Parts[positionOf(T, Whole, cast<InsertValueInst>(I).getIndices())]);
  return Parts;
}

std::optional<Lowered> translateArithmetic(Translation &T,
                                           const Instruction &I) {
  Emitter &E = T.E;
  if (isa<ExtractElementInst, InsertElementInst, ShuffleVectorInst,
          ExtractValueInst, InsertValueInst>(I))
    return translateAggregate(T, I);
  if (const auto *Select = dyn_cast<SelectInst>(&I))
    return translateSelect(T, *Select);
  if (isa<FreezeInst>(I))
    return T.get(I.getOperand(0));
  if (isa<BitCastInst>(I))
    return translateBitCast(T, I);
  if (!isa<UnaryOperator, BinaryOperator, CmpInst, CastInst>(I) ||
      I.getType()->isPointerTy() || I.getOperand(0)->getType()->isPointerTy())
    return std::nullopt;

  SmallVector<Ids, 2> Operands;
  for (const Value *Operand : I.operands())
    Operands.push_back(T.parts(Operand));
  return mapParts(Operands, [&](ArrayRef<Id> X) {
    if (isa<BinaryOperator>(I))
      return emitBinary(E, I, X[0], X[1]);
    if (const auto *Comparison = dyn_cast<CmpInst>(&I))
      return emitComparison(E, Comparison->getPredicate(), X[0], X[1]);
    if (isa<CastInst>(I))
      return emitCast(E, I.getOpcode(), T.scalarType(I.getType()), X[0]);
    return E.apply(Op::OpFNegate, X[0]);
  });
}

} // namespace dxc::vulkan
