// Bounds on values, to tell which are finite.
#include "DxilPasses/Optimize/Steps.h"
#include "dxc/DXIL/OpCall.h"

#include <cmath>

using namespace llvm;
using namespace dxc;

static constexpr double Unbounded = INFINITY;

/// A limit on the magnitude of \p V, which then is no NaN either.
static double findBound(const Value *V, unsigned Depth);

static double findOpBound(const OpCall &Call, unsigned Depth) {
  auto Of = [&](const Value *Input) { return findBound(Input, Depth - 1); };
  switch (Call.code()) {
  case OpCode::Saturate:
    return 1;
  case OpCode::FAbs:
    return Of(Call.input());
  case OpCode::Cos:
  case OpCode::Frc:
  case OpCode::Sin:
    return Of(Call.input()) == Unbounded ? Unbounded : 1;
  case OpCode::FMax:
  case OpCode::FMin:
    return std::max(Of(Call.input(0)), Of(Call.input(1)));
  default:
    return Unbounded;
  }
}

static double findBound(const Value *V, unsigned Depth) {
  if (const auto *Real = dyn_cast<ConstantFP>(V))
    return Real->getValueAPF().isFinite()
               ? std::fabs(Real->getValueAPF().convertToDouble())
               : Unbounded;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !Depth)
    return Unbounded;
  if (std::optional<OpCall> Call = OpCall::match(I))
    return findOpBound(*Call, Depth);
  auto Of = [&](unsigned Index) {
    return findBound(I->getOperand(Index), Depth - 1);
  };
  // Even a half has room for this, however it was rounded.
  constexpr double LargestHalf = 3e4, LargestFloat = 1e38;
  auto Fit = [&](double Bound) {
    bool IsHalf = I->getType()->getScalarType()->isHalfTy();
    return Bound <= (IsHalf ? LargestHalf : LargestFloat) ? Bound : Unbounded;
  };
  switch (I->getOpcode()) {
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return Fit(std::exp2(I->getOperand(0)->getType()->getScalarSizeInBits()));
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return Fit(Of(0));
  case Instruction::FAdd:
  case Instruction::FSub:
    return Fit(Of(0) + Of(1));
  case Instruction::FMul:
    return Fit(Of(0) * Of(1));
  case Instruction::Select:
    return std::max(Of(1), Of(2));
  default:
    return Unbounded;
  }
}

bool optimize::isFinite(const Value *V) {
  constexpr unsigned MostSteps = 6;
  if (!V->getType()->isFPOrFPVectorTy())
    return true;
  if (const auto *C = dyn_cast<Constant>(V); C && C->isZeroValue())
    return true;
  return findBound(V, MostSteps) != Unbounded;
}
