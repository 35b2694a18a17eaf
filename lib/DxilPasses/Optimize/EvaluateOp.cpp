// The results of ops on constants, where every device would give them.
#include "DXIL/Arithmetic.h"
#include "DxilAnalysis/Precision.h"
#include "DxilPasses/Optimize/Steps.h"
#include "dxc/DXIL/OpCall.h"

#include "llvm/IR/ConstantFold.h"

#include <cmath>

using namespace llvm;
using namespace dxc;

static bool isDenormal(const Constant *Number) {
  const auto *Real = dyn_cast<ConstantFP>(Number);
  return Real && Real->getValueAPF().isDenormal();
}

static double toDouble(const Constant *Real) {
  return cast<ConstantFP>(Real)->getValueAPF().convertToDouble();
}

/// Whether a product or a partial sum of floats may be denormal. Numbers that
/// are not tiny are multiples of the smallest normal one, and so are their
/// sums.
static bool mayUnderflow(OpCode Code, ArrayRef<Constant *> X) {
  if (!is_contained({OpCode::FMad, OpCode::Dot2, OpCode::Dot3, OpCode::Dot4},
                    Code) ||
      !X[0]->getType()->isFloatTy())
    return false;
  size_t Half = X.size() / 2;
  return any_of(seq(Half), [&](size_t I) {
    double Product = std::fabs(toDouble(X[I]) * toDouble(X[Half + I]));
    return Product != 0 && Product < 0x1p-103;
  });
}

static bool dependsOnDevice(OpCode Code, ArrayRef<Constant *> Operands,
                            const Constant *Result) {
  if (Code == OpCode::LegacyF32ToF16) {
    // Devices differ in how they round this.
    APFloat Half(APFloat::IEEEhalf(), Result->getUniqueInteger().trunc(16));
    return Half.convertToDouble() != toDouble(Operands[0]);
  }
  // Whether denormals are flushed is up to the device.
  return Result->getType()->isFloatingPointTy() &&
         Operands[0]->getType()->isFloatingPointTy() &&
         (isDenormal(Result) || any_of(Operands, isDenormal) ||
          mayUnderflow(Code, Operands));
}

static Constant *evaluateScalar(const OpInfo &Op, ArrayRef<Constant *> Operands,
                                Type *T) {
  SmallVector<Type *, Operation::MaxOperands> Types;
  for (Constant *Operand : Operands) {
    if (!isa_and_nonnull<ConstantInt, ConstantFP>(Operand) ||
        Operand->getType() != Operands[0]->getType())
      return nullptr;
    Types.push_back(Operand->getType());
  }
  // The lanes of a quad agree on a constant.
  if (Op.has(OpTrait::Gradient) && T->isFloatingPointTy() && T == Types[0])
    return isDenormal(Operands[0])                ? nullptr
           : std::isfinite(toDouble(Operands[0])) ? ConstantFP::getZero(T)
                                                  : ConstantFP::getQNaN(T);
  std::optional<Operation> Compute = Operation::forOp(Op.Code, Types, T);
  if (!Compute)
    return nullptr;

  SmallVector<uint64_t, Operation::MaxOperands> Inputs;
  for (Constant *Operand : Operands) {
    auto *Real = dyn_cast<ConstantFP>(Operand);
    Inputs.push_back((Real ? Real->getValueAPF().bitcastToAPInt()
                           : Operand->getUniqueInteger())
                         .getZExtValue());
  }
  APInt Bits =
      APInt(64, Compute->evaluate(Inputs)).trunc(T->getScalarSizeInBits());
  Constant *Result =
      T->isIntegerTy()
          ? ConstantInt::get(T, Bits)
          : ConstantFP::get(T, APFloat(T->getFltSemantics(), Bits));
  return dependsOnDevice(Op.Code, Operands, Result) ? nullptr : Result;
}

/// The dot product of two vectors, or the `and` or `or` of the lanes of one.
static Constant *evaluateReduction(const OpCall &Call) {
  Type *T = Call.call().getType();
  auto *Vector = cast<FixedVectorType>(Call.input()->getType());
  bool IsDot = Call.code() == OpCode::FDot,
       IsAnd = Call.code() == OpCode::VectorReduceAnd;
  // A device may add the products in any order.
  if (IsDot && isPrecise(Call.call()))
    return nullptr;
  Constant *Result =
      IsAnd ? Constant::getAllOnesValue(T) : Constant::getNullValue(T);
  for (unsigned I = 0; Result && I != Vector->getNumElements(); ++I) {
    auto Lane = [&](unsigned Input) {
      return cast<Constant>(Call.input(Input))->getAggregateElement(I);
    };
    if (IsDot)
      Result = evaluateScalar(getOpInfo(OpCode::FMad),
                              {Lane(0), Lane(1), Result}, T);
    else if (isa_and_nonnull<ConstantInt>(Lane(0)))
      Result = ConstantFoldBinaryInstruction(
          IsAnd ? Instruction::And : Instruction::Or, Result, Lane(0));
    else
      return nullptr;
  }
  return Result;
}

Constant *optimize::evaluateOp(const OpInfo &Op, CallInst &Call) {
  ArrayRef<Use> Arguments = OpCall(Call, Op).operands();
  if (Op.Effects != OpEffects::Pure || Arguments.empty() ||
      !all_of(Arguments, IsaPred<Constant>) ||
      Call.getType()->isAggregateType())
    return nullptr;
  // A precise result must match that of a shader which has no constants here.
  if (Op.has(OpProperty::Approximate) && isPrecise(Call))
    return nullptr;
  if (is_contained(
          {OpCode::FDot, OpCode::VectorReduceAnd, OpCode::VectorReduceOr},
          Op.Code))
    return evaluateReduction(OpCall(Call, Op));
  auto *Vector = dyn_cast<FixedVectorType>(Call.getType());
  SmallVector<Constant *, 4> Elements;
  for (unsigned I = 0; I < (Vector ? Vector->getNumElements() : 1); ++I) {
    SmallVector<Constant *, 8> Operands;
    for (Value *Argument : Arguments)
      Operands.push_back(Vector && Argument->getType()->isVectorTy()
                             ? cast<Constant>(Argument)->getAggregateElement(I)
                             : cast<Constant>(Argument));
    if (!Elements.emplace_back(
            evaluateScalar(Op, Operands, Call.getType()->getScalarType())))
      return nullptr;
  }
  return Vector ? ConstantVector::get(Elements) : Elements[0];
}
