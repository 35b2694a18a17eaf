// The results of ops on constants.
#include "DxilAnalysis/Precision.h"
#include "DxilPasses/Optimize/Steps.h"
#include "dxc/DXIL/OpCall.h"

#include <cmath>

using namespace llvm;
using namespace dxc;

static std::optional<double> evaluateReal(OpCode Code, ArrayRef<double> X) {
  switch (Code) {
  case OpCode::FAbs:
    return std::fabs(X[0]);
  case OpCode::Saturate:
    return X[0] > 0 ? std::min(X[0], 1.0) : 0.0;
  case OpCode::Cos:
    return std::cos(X[0]);
  case OpCode::Sin:
    return std::sin(X[0]);
  case OpCode::Tan:
    return std::tan(X[0]);
  case OpCode::Acos:
    return std::acos(X[0]);
  case OpCode::Asin:
    return std::asin(X[0]);
  case OpCode::Atan:
    return std::atan(X[0]);
  case OpCode::Hcos:
    return std::cosh(X[0]);
  case OpCode::Hsin:
    return std::sinh(X[0]);
  case OpCode::Htan:
    return std::tanh(X[0]);
  case OpCode::Exp:
    return std::exp2(X[0]);
  case OpCode::Log:
    return std::log2(X[0]);
  case OpCode::Frc:
    return X[0] - std::floor(X[0]);
  case OpCode::Sqrt:
    return std::sqrt(X[0]);
  case OpCode::Rsqrt:
    return 1 / std::sqrt(X[0]);
  case OpCode::Round_ne:
    return std::copysign(X[0] - std::remainder(X[0], 1.0), X[0]);
  case OpCode::Round_ni:
    return std::floor(X[0]);
  case OpCode::Round_pi:
    return std::ceil(X[0]);
  case OpCode::Round_z:
    return std::trunc(X[0]);
  case OpCode::FMax:
    return std::fmax(X[0], X[1]);
  case OpCode::FMin:
    return std::fmin(X[0], X[1]);
  case OpCode::DerivCoarseX:
  case OpCode::DerivCoarseY:
  case OpCode::DerivFineX:
  case OpCode::DerivFineY:
    return std::isfinite(X[0]) ? 0.0 : NAN;
  default:
    return std::nullopt;
  }
}

static APFloat convert(APFloat Value, const fltSemantics &To) {
  bool Inexact = false;
  Value.convert(To, RoundingMode::NearestTiesToEven, &Inexact);
  return Value;
}

/// Products and sums, each rounded as a device without fused operations does.
static std::optional<APFloat> evaluateProducts(OpCode Code,
                                               ArrayRef<APFloat> X) {
  if (Code == OpCode::Fma) {
    APFloat Result = X[0];
    Result.fusedMultiplyAdd(X[1], X[2], RoundingMode::NearestTiesToEven);
    return Result;
  }
  if (!is_contained({OpCode::FMad, OpCode::Dot2, OpCode::Dot3, OpCode::Dot4},
                    Code))
    return std::nullopt;
  size_t Half = X.size() / 2;
  APFloat Sum = Code == OpCode::FMad
                    ? X[2]
                    : APFloat::getZero(X[0].getSemantics(), /*Negative=*/true);
  for (size_t I = 0; I != Half; ++I) {
    APFloat Product = X[I] * X[Half + I];
    if (Product.isDenormal() || Sum.isDenormal())
      return std::nullopt;
    Sum = Sum + Product;
  }
  return Sum;
}

static Constant *evaluateOnReals(OpCode Code, ArrayRef<APFloat> X,
                                 Type *Result) {
  switch (Code) {
  case OpCode::IsNaN:
    return ConstantInt::getBool(Result, X[0].isNaN());
  case OpCode::IsInf:
    return ConstantInt::getBool(Result, X[0].isInfinity());
  case OpCode::IsFinite:
    return ConstantInt::getBool(Result, X[0].isFinite());
  case OpCode::IsNormal:
    return ConstantInt::getBool(Result, X[0].isNormal());
  case OpCode::LegacyF32ToF16: {
    // Devices differ in how they round this.
    APFloat Half = convert(X[0], APFloat::IEEEhalf());
    if (!convert(Half, X[0].getSemantics()).bitwiseIsEqual(X[0]))
      return nullptr;
    return ConstantInt::get(Result, Half.bitcastToAPInt().getZExtValue());
  }
  default:
    break;
  }
  if (!Result->isFloatingPointTy())
    return nullptr;
  std::optional<APFloat> Value = evaluateProducts(Code, X);
  auto Wide = to_vector<4>(map_range(X, [](const APFloat &Operand) {
    return convert(Operand, APFloat::IEEEdouble()).convertToDouble();
  }));
  if (Code == OpCode::Round_ne && X[0].isInfinity())
    Value = X[0];
  else if (std::optional<double> Exact = evaluateReal(Code, Wide))
    Value = convert(APFloat(*Exact), Result->getFltSemantics());
  // Whether denormals are flushed is up to the device.
  if (!Value || Value->isDenormal() ||
      any_of(X, [](const APFloat &Operand) { return Operand.isDenormal(); }))
    return nullptr;
  // Just below zero the difference rounds up, but frac stays below 1.
  if (Code == OpCode::Frc && Value->isExactlyValue(1))
    Value->next(/*nextDown=*/true);
  return Value->isNaN() ? ConstantFP::getQNaN(Result)
                        : ConstantFP::get(Result, *Value);
}

/// Ibfe, Ubfe and Bfi take their width and offset modulo the size.
static APInt evaluateBitField(OpCode Code, ArrayRef<APInt> X) {
  unsigned Bits = X[0].getBitWidth();
  unsigned Offset = X[1].urem(Bits);
  unsigned Width = std::min<unsigned>(X[0].urem(Bits), Bits - Offset);
  if (Code == OpCode::Bfi) {
    APInt Mask = APInt::getBitsSet(Bits, Offset, Offset + Width);
    return (X[2].shl(Offset) & Mask) | (X[3] & ~Mask);
  }
  if (Width == 0)
    return APInt(Bits, 0);
  APInt Field = X[2].extractBits(Width, Offset);
  return Code == OpCode::Ibfe ? Field.sext(Bits) : Field.zext(Bits);
}

static Constant *evaluateOnIntegers(OpCode Code, ArrayRef<APInt> X,
                                    Type *Result) {
  auto Make = [&](const APInt &Value) -> Constant * {
    return Result->isIntegerTy(Value.getBitWidth())
               ? ConstantInt::get(Result, Value)
               : nullptr;
  };
  auto Count = [&](bool IsNone, unsigned Number) {
    return Make(APInt(32, IsNone ? UINT32_MAX : Number));
  };
  switch (Code) {
  case OpCode::Bfrev:
    return Make(X[0].reverseBits());
  case OpCode::Countbits:
    return Count(false, X[0].popcount());
  case OpCode::FirstbitLo:
    return Count(X[0].isZero(), X[0].countr_zero());
  case OpCode::FirstbitHi:
    return Count(X[0].isZero(), X[0].countl_zero());
  case OpCode::FirstbitSHi:
    return Count(X[0].isZero() || X[0].isAllOnes(), X[0].getNumSignBits());
  case OpCode::IMax:
    return Make(APIntOps::smax(X[0], X[1]));
  case OpCode::IMin:
    return Make(APIntOps::smin(X[0], X[1]));
  case OpCode::UMax:
    return Make(APIntOps::umax(X[0], X[1]));
  case OpCode::UMin:
    return Make(APIntOps::umin(X[0], X[1]));
  case OpCode::IMad:
  case OpCode::UMad:
    return Make(X[0] * X[1] + X[2]);
  case OpCode::Ibfe:
  case OpCode::Ubfe:
  case OpCode::Bfi:
    return Make(evaluateBitField(Code, X));
  case OpCode::LegacyF16ToF32:
    if (!Result->isFloatTy())
      return nullptr;
    return ConstantFP::get(
        Result, convert(APFloat(APFloat::IEEEhalf(), X[0].zextOrTrunc(16)),
                        APFloat::IEEEsingle()));
  case OpCode::MakeDouble:
    if (!Result->isDoubleTy() || X[0].getBitWidth() != 32)
      return nullptr;
    return ConstantFP::get(Result,
                           APFloat(APFloat::IEEEdouble(), X[1].concat(X[0])));
  default:
    return nullptr;
  }
}

static Constant *evaluateScalar(OpCode Code, ArrayRef<Constant *> Operands,
                                Type *Result) {
  SmallVector<APFloat, 8> Reals;
  SmallVector<APInt, 4> Integers;
  for (Constant *Operand : Operands) {
    if (!Operand || Operand->getType() != Operands[0]->getType())
      return nullptr;
    if (auto *Real = dyn_cast<ConstantFP>(Operand))
      Reals.push_back(Real->getValueAPF());
    else if (auto *Integer = dyn_cast<ConstantInt>(Operand))
      Integers.push_back(Integer->getValue());
    else
      return nullptr;
  }
  return Reals.empty() ? evaluateOnIntegers(Code, Integers, Result)
                       : evaluateOnReals(Code, Reals, Result);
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
  auto *Vector = dyn_cast<FixedVectorType>(Call.getType());
  SmallVector<Constant *, 4> Elements;
  for (unsigned I = 0; I < (Vector ? Vector->getNumElements() : 1); ++I) {
    SmallVector<Constant *, 8> Operands;
    for (Value *Argument : Arguments)
      Operands.push_back(Vector && Argument->getType()->isVectorTy()
                             ? cast<Constant>(Argument)->getAggregateElement(I)
                             : cast<Constant>(Argument));
    if (!Elements.emplace_back(
            evaluateScalar(Op.Code, Operands, Call.getType()->getScalarType())))
      return nullptr;
  }
  return Vector ? ConstantVector::get(Elements) : Elements[0];
}
