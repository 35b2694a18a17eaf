#include "DxilPasses/Optimize/Range.h"
#include "dxc/DXIL/OpCall.h"

using namespace llvm;
using namespace dxc;
using optimize::Range;

static Range findRange(const Value *V, unsigned Depth);

/// An upper bound that holds even for a half, however it is rounded or flushed.
static double roundUp(double Bound, const Type *T) {
  constexpr double LargestHalf = 3e4, LargestFloat = 1e38, Tiny = 1e-4;
  if (Bound == 0 || std::fabs(Bound) == 1)
    return Bound;
  double Largest = T->getScalarType()->isHalfTy() ? LargestHalf : LargestFloat;
  if (Bound > Largest)
    return INFINITY;
  Bound = std::max(Bound, -Largest);
  double Raised = Bound + std::fabs(Bound) / 256 + Tiny;
  return Bound < 0 ? std::min(Raised, 0.0) : Raised;
}

static Range roundOutwards(Range Exact, const Type *T) {
  return {-roundUp(-Exact.Low, T), roundUp(Exact.High, T), Exact.MayBeNaN};
}

static Range negate(Range X) { return {-X.High, -X.Low, X.MayBeNaN}; }

static Range join(Range X, Range Y) {
  return {std::min(X.Low, Y.Low), std::max(X.High, Y.High),
          X.MayBeNaN || Y.MayBeNaN};
}

/// Of a number and a NaN, the maximum is the number.
static Range findMaximum(Range X, Range Y) {
  double Low = std::min(X.Low, Y.Low);
  for (Range Each : {X, Y})
    if (!Each.MayBeNaN)
      Low = std::max(Low, Each.Low);
  return {Low, std::max(X.High, Y.High), X.MayBeNaN && Y.MayBeNaN};
}

static Range findSum(Range X, Range Y) {
  return {X.Low + Y.Low, X.High + Y.High, !X.isFinite() || !Y.isFinite()};
}

static Range findProduct(Range X, Range Y) {
  if (!X.isFinite() || !Y.isFinite())
    return X.Low >= 0 && Y.Low >= 0 ? Range{0} : Range{};
  auto [Low, High] = std::minmax(
      {X.Low * Y.Low, X.Low * Y.High, X.High * Y.Low, X.High * Y.High});
  return {Low, High, false};
}

static Range findOpRange(const OpCall &Call, unsigned Depth) {
  auto Of = [&](unsigned I) { return findRange(Call.input(I), Depth - 1); };
  switch (Call.code()) {
  case OpCode::Saturate:
    return {0, 1, false};
  case OpCode::FAbs: {
    Range X = Of(0);
    return {0, std::max(-X.Low, X.High), X.MayBeNaN};
  }
  case OpCode::Cos:
  case OpCode::Sin:
    // A device's may be a little beyond one.
    return {-2, 2, !Of(0).isFinite()};
  case OpCode::Frc:
    return {0, 1, !Of(0).isFinite()};
  case OpCode::Exp:
  case OpCode::Sqrt:
    return {0};
  case OpCode::FMax:
    return findMaximum(Of(0), Of(1));
  case OpCode::FMin:
    return negate(findMaximum(negate(Of(0)), negate(Of(1))));
  default:
    return {};
  }
}

static Range findExactRange(const Instruction &I, unsigned Depth) {
  auto Of = [&](unsigned N) { return findRange(I.getOperand(N), Depth - 1); };
  switch (I.getOpcode()) {
  case Instruction::SIToFP:
  case Instruction::UIToFP: {
    // A min16int may have 32 bits.
    unsigned Bits = I.getOperand(0)->getType()->getScalarSizeInBits();
    double Limit = Bits == 1 ? 1 : std::exp2(std::max(Bits, 32U));
    return {isa<SIToFPInst>(I) ? -Limit : 0, Limit, false};
  }
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return Of(0);
  case Instruction::FAdd:
    return findSum(Of(0), Of(1));
  case Instruction::FSub:
    return findSum(Of(0), negate(Of(1)));
  case Instruction::FMul:
    if (I.getOperand(0) == I.getOperand(1) && !Of(0).isFinite())
      return {0};
    return findProduct(Of(0), Of(1));
  case Instruction::Select:
    return join(Of(1), Of(2));
  default:
    return {};
  }
}

double optimize::toDouble(const ConstantFP &Real) {
  // LLVM converts between formats in software.
  const APFloat &Number = Real.getValueAPF();
  return Real.getType()->isFloatTy() && Number.isNormal()
             ? Number.convertToFloat()
             : Number.convertToDouble();
}

static Range findRange(const Value *V, unsigned Depth) {
  if (const auto *Real = dyn_cast<ConstantFP>(V)) {
    const APFloat &Number = Real->getValueAPF();
    if (!Number.isFinite() || Number.isDenormal())
      return {};
    double Exact = optimize::toDouble(*Real);
    return {Exact, Exact, false};
  }
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !Depth)
    return {};
  if (std::optional<OpCall> Call = OpCall::match(I))
    return findOpRange(*Call, Depth);
  return roundOutwards(findExactRange(*I, Depth), I->getType());
}

Range optimize::findRange(const Value *V) {
  constexpr unsigned MostSteps = 3;
  return ::findRange(V, MostSteps);
}

bool optimize::isFinite(const Value *V) {
  constexpr unsigned MostSteps = 6;
  if (!V->getType()->isFPOrFPVectorTy())
    return true;
  if (const auto *C = dyn_cast<Constant>(V); C && C->isZeroValue())
    return true;
  return ::findRange(V, MostSteps).isFinite();
}
