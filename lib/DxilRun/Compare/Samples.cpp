#include "DxilRun/Compare/Samples.h"

#include <cmath>

using namespace llvm;
using namespace dxc;
using namespace dxc::compare;

bool compare::readsThroughSampler(const OpInfo &Op) {
  return !Op.has(OpTrait::Feedback) &&
         any_of(Op.operands(), [](const OpOperand &Operand) {
           return Operand.Role == OperandRole::Sampler;
         });
}

namespace {
/// A weighted sum of operands. A weight depends only on the operand's role, so
/// that an op with a level or a bias of zero is like one that has none.
struct Phase {
  void add(OperandRole Role, unsigned Position, double Value) {
    double Weight = 1 + 3 * (Key(unsigned(Role)) / Position).fraction();
    Sum += std::isfinite(Value) ? Weight * Value : Weight;
  }

  double Sum = 0;
};
} // namespace

static bool applies(const OpOperand &Operand, ResourceKind Kind) {
  unsigned Dimensions = run::countDimensions(Kind);
  if (Operand.Need == OperandNeed::PerCoordinate)
    return Operand.Position < Dimensions + run::isArray(Kind);
  if (Operand.Need == OperandNeed::AllOrNone && run::isCube(Kind))
    return false;
  if (Operand.Need == OperandNeed::PerDimension ||
      Operand.Need == OperandNeed::AllOrNone)
    return Operand.Position < Dimensions;
  return Operand.Role != OperandRole::Resource &&
         Operand.Role != OperandRole::Sampler;
}

/// Nothing if an operand that matters is undefined.
static std::optional<double> getPhase(const run::Call &Op, unsigned Lane,
                                      ResourceKind Kind) {
  Phase Total;
  for (auto [Index, Operand] : enumerate(Op.op().operands())) {
    if (!applies(Operand, Kind))
      continue;
    run::Values Given = Op.operand(Index);
    if (Given.undefined().has(Lane)) {
      if (Operand.Role == OperandRole::Offset ||
          Operand.Role == OperandRole::Clamp)
        continue;
      return std::nullopt;
    }
    Total.add(Operand.Role, Operand.Position,
              Given.type()->isFloatingPointTy()
                  ? Given.real(Lane)
                  : SignExtend64(Given.bits(Lane), Given.leaves()[0].Bits));
    if (Operand.Role != OperandRole::Coordinate ||
        !Op.op().has(OpTrait::Gradient) ||
        Operand.Position >= run::countDimensions(Kind))
      continue;
    std::optional<double> AlongX =
        Op.derive(Operand.Position, Lane, run::Axis::X);
    std::optional<double> AlongY =
        Op.derive(Operand.Position, Lane, run::Axis::Y);
    if (!AlongX || !AlongY)
      return std::nullopt;
    Total.add(OperandRole::GradientX, Operand.Position, *AlongX);
    Total.add(OperandRole::GradientY, Operand.Position, *AlongY);
  }
  return Total.Sum;
}

/// Ops that differ only in how they are given the level have one function.
static unsigned getFamily(const run::Call &Op) {
  bool Gathers = Op.count(OperandRole::Component) ||
                 Op.op().Code == OpCode::TextureGatherRaw;
  return Gathers | bool(Op.count(OperandRole::Compared)) << 1 |
         (Op.op().Code == OpCode::CalculateLOD) << 2;
}

/// The coarse levels of a texture are always mapped. A shader may count on
/// that, and go up until it finds one.
static bool readsMipTail(const run::Call &Op, unsigned Lane) {
  constexpr double FirstOfTail = 8;
  return any_of(std::array{OperandRole::Level, OperandRole::Clamp},
                [&](OperandRole Role) {
                  return Op.count(Role) &&
                         !Op.operand(Role).undefined().has(Lane) &&
                         Op.operand(Role).real(Lane) >= FirstOfTail;
                });
}

void compare::sample(run::Call &Op, Scene &Around) {
  constexpr unsigned StatusComponent = 4;
  const Style &Look = Around.Given.Look;
  run::Values Result = Op.result();
  for (unsigned Lane : Op.lanes()) {
    const run::Descriptor *Texture =
        Op.describe(Op.operand(OperandRole::Resource).get(Lane));
    const run::Descriptor *Sampler =
        Op.describe(Op.operand(OperandRole::Sampler).get(Lane));
    if (!Texture || !Sampler)
      continue;
    std::optional<double> Sum = getPhase(Op, Lane, Texture->Properties.Kind);
    if (!Sum)
      continue;
    Key Function = Around.Given.seed(Around.identify(*Texture) /
                                     Around.identify(*Sampler) / getFamily(Op));
    for (unsigned I = 0; I != Result.size(); ++I) {
      Key Wave = Function / I;
      double Angle = (1 + Wave.fraction()) * *Sum + 7 * (Wave / 0).fraction();
      // It overshoots, so that the ends of the range are met.
      double Share = std::clamp(0.5 + 0.52 * std::sin(Angle), 0.0, 1.0);
      if (I == StatusComponent)
        Result.set(
            Lane,
            {(Wave / Op.thread(Lane)).below(4) != 0 || readsMipTail(Op, Lane)},
            I);
      else if (Result.type(I)->isFloatingPointTy())
        Result.setReal(
            Lane, Look.LeastReal + Share * (Look.MostReal - Look.LeastReal), I);
      else
        Result.set(Lane, {uint64_t(Share * Look.IntegerRange)}, I);
    }
  }
}
