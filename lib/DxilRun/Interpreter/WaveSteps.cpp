// The ops that look across the lanes of a wave or a quad.
#include "DXIL/SmallFloats.h"
#include "DxilRun/Interpreter/Combinations.h"
#include "DxilRun/Interpreter/Steps.h"
#include "DxilRun/Interpreter/Wave.h"

#include "dxc/DXIL/OpCall.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

namespace {
/// A wave op. Helpers take no part, and get an undefined result.
struct WaveOp : Call {
  WaveOp(Wave &W, const Step &S)
      : Call(W, S), Code(S.Op->Code), Result(result()),
        Lanes(W.group().C.WaveOpsIncludeHelpers ? W.active() : W.live()) {
    W.addSteps(Lanes.count() * Result.size());
    for (unsigned Lane : W.active() & ~Lanes)
      for (unsigned I = 0; I != Result.size(); ++I)
        Result.set(Lane, Scalar::undefined(), I);
  }

  uint64_t getConstant(OperandRole Role) const {
    return count(Role) ? operand(Role).bits(W.active().first()) : 0;
  }

  /// The lanes whose values \p Lane combines.
  LaneMask getSources(unsigned Lane) const {
    LaneMask Sources = Lanes;
    if (count(OperandRole::LaneMask)) {
      auto Word = [&](unsigned I) {
        return operand(OperandRole::LaneMask, I).bits(Lane);
      };
      Sources &= {Make_64(Word(1), Word(0)), Make_64(Word(3), Word(2))};
    }
    return isPrefix() ? Sources & LaneMask::below(Lane) : Sources;
  }
  bool hasUndefinedSources(unsigned Lane) const {
    return any_of(seq(count(OperandRole::LaneMask)), [&](unsigned I) {
      return operand(OperandRole::LaneMask, I).undefined().has(Lane);
    });
  }
  bool isPrefix() const {
    return is_contained({OpCode::WavePrefixOp, OpCode::WavePrefixBitCount,
                         OpCode::WaveMultiPrefixOp,
                         OpCode::WaveMultiPrefixBitCount},
                        Code);
  }

  OpCode Code;
  Values Result;
  LaneMask Lanes;
};
} // namespace

static void isFirstLane(Wave &W, const Step &S) {
  WaveOp Op(W, S);
  for (unsigned Lane : Op.Lanes)
    Op.Result.set(Lane, {Lane == Op.Lanes.first()});
}

static void vote(Wave &W, const Step &S) {
  WaveOp Op(W, S);
  Values Input = Op.operand(OperandRole::Input);
  LaneMask True = W.test(S.Operands[0].Row);
  for (unsigned Lane : Op.Lanes) {
    LaneMask Sources = Op.getSources(Lane), Yes = True & Sources;
    bool IsUndefined =
        bool(Input.undefined() & Sources) || Op.hasUndefinedSources(Lane);
    for (unsigned I = 0; I != Op.Result.size(); ++I) {
      uint64_t Answer = Op.Code == OpCode::WaveAnyTrue        ? bool(Yes)
                        : Op.Code == OpCode::WaveAllTrue      ? Yes == Sources
                        : Op.Code == OpCode::WaveActiveBallot ? Yes.word(I)
                                                              : Yes.count();
      Op.Result.set(Lane, {Answer, IsUndefined}, I);
    }
  }
}

/// Those of \p Lanes whose scalar \p I has the bits that \p Lane's has.
static LaneMask findEqual(Values Input, unsigned I, unsigned Lane,
                          LaneMask Lanes) {
  for (unsigned Other : Lanes)
    if (Input.bits(Other, I) != Input.bits(Lane, I))
      Lanes.set(Other, false);
  return Lanes;
}

static void allEqual(Wave &W, const Step &S) {
  WaveOp Op(W, S);
  Values Input = Op.operand(OperandRole::Input);
  for (unsigned I = 0; Op.Lanes && I != Input.size(); ++I) {
    Scalar Answer{findEqual(Input, I, Op.Lanes.first(), Op.Lanes) == Op.Lanes,
                  bool(Input.undefined(I) & Op.Lanes)};
    for (unsigned Lane : Op.Lanes)
      Op.Result.set(Lane, Answer, I);
  }
}

static void match(Wave &W, const Step &S) {
  WaveOp Op(W, S);
  Values Input = Op.operand(OperandRole::Input);
  for (unsigned Lane : Op.Lanes) {
    LaneMask Equal = Op.Lanes, Undefined;
    for (unsigned I = 0; I != Input.size(); ++I) {
      Equal = findEqual(Input, I, Lane, Equal);
      Undefined |= Input.undefined(I) & Op.Lanes;
    }
    for (unsigned I = 0; I != Op.Result.size(); ++I)
      Op.Result.set(Lane, {Equal.word(I), bool(Undefined)}, I);
  }
}

/// Gives \p Lane the input of \p From, which is undefined unless it is one of
/// \p Sources.
static void pass(Values Input, uint64_t From, LaneMask Sources, Values Result,
                 unsigned Lane) {
  bool IsThere = From < MaxWaveSize && Sources.has(From);
  for (unsigned I = 0; I != Input.size(); ++I)
    Result.set(Lane, IsThere ? Input.get(From, I) : Scalar::undefined(), I);
}

static uint64_t getLane(Values Operand, unsigned Lane) {
  return Operand.undefined().has(Lane) ? MaxWaveSize : Operand.bits(Lane);
}

static void readLane(Wave &W, const Step &S) {
  WaveOp Op(W, S);
  Values Input = Op.operand(OperandRole::Input);
  std::optional<Values> Chosen;
  if (Op.count(OperandRole::Lane))
    Chosen = Op.operand(OperandRole::Lane);
  for (unsigned Lane : Op.Lanes)
    pass(Input, Chosen ? getLane(*Chosen, Lane) : Op.Lanes.first(), Op.Lanes,
         Op.Result, Lane);
}

static std::optional<Combination> getCombination(const WaveOp &Op) {
  using C = Combination;
  bool IsUnsigned = Op.getConstant(OperandRole::IsUnsigned);
  // By the numbers that each op has for them.
  SmallVector<C, 5> Kinds = {C::Add, C::Multiply,
                             IsUnsigned ? C::UnsignedMin : C::Min,
                             IsUnsigned ? C::UnsignedMax : C::Max};
  if (Op.Code == OpCode::WaveActiveBit)
    Kinds = {C::And, C::Or, C::Xor};
  else if (Op.Code == OpCode::WaveMultiPrefixOp)
    Kinds = {C::Add, C::And, C::Or, C::Xor, C::Multiply};
  uint64_t Number = Op.getConstant(OperandRole::Operation);
  return Number < Kinds.size() ? std::optional(Kinds[Number]) : std::nullopt;
}

/// What a prefix of no lanes is.
static Scalar getIdentity(Combination Kind, const Leaf &Part) {
  if (Kind == Combination::Multiply)
    return {Part.Type->isFloatingPointTy() ? encodeReal(1, Part.Bits) : 1};
  return {Kind == Combination::And ? UINT64_MAX : 0};
}

static void reduce(Wave &W, const Step &S) {
  WaveOp Op(W, S);
  Values Input = Op.operand(OperandRole::Input);
  std::optional<Combination> Kind = getCombination(Op);
  std::optional<Operation> Combine =
      Kind ? findCombination(*Kind, Input.type()) : std::nullopt;
  if (!Combine)
    return steps::refuse(W, S);

  for (auto [I, Part] : enumerate(Input.leaves())) {
    // A lane mostly needs those that the one before it needed, and then some.
    LaneMask Done;
    Scalar Total = getIdentity(*Kind, Part);
    for (unsigned Lane : Op.Lanes) {
      LaneMask Sources = Op.getSources(Lane);
      if (Done & ~Sources) {
        Done = {};
        Total = getIdentity(*Kind, Part);
      }
      for (unsigned Source : Sources & ~Done) {
        Total = Done ? combine(*Combine, Total, Input.get(Source, I))
                     : Input.get(Source, I);
        Done.set(Source);
      }
      Op.Result.set(
          Lane, Op.hasUndefinedSources(Lane) ? Scalar::undefined() : Total, I);
    }
  }
}

// Helpers take part in quad ops. A lane's number in its quad is 2 y + x.

static void readQuadLane(Wave &W, const Step &S) {
  Call Op(W, S);
  bool IsSwap = S.Op->Code == OpCode::QuadOp;
  Values Chosen =
      Op.operand(IsSwap ? OperandRole::Operation : OperandRole::Lane);
  for (unsigned Lane : W.active()) {
    // The operations are across X, across Y and across the diagonal.
    uint64_t From =
        IsSwap ? Lane % 4 ^ (Chosen.bits(Lane) + 1) : getLane(Chosen, Lane);
    pass(Op.operand(OperandRole::Input),
         From < 4 ? Lane / 4 * 4 + From : MaxWaveSize, W.active(), Op.result(),
         Lane);
  }
}

static void voteInQuad(Wave &W, const Step &S) {
  Call Op(W, S);
  LaneMask True = W.test(S.Operands[0].Row);
  LaneMask Unknown = Op.operand(OperandRole::Input).undefined() | ~W.active();
  for (unsigned Lane : W.active()) {
    LaneMask Quad = LaneMask::quadOf(Lane);
    bool NeedsAll = Op.operand(OperandRole::Operation).bits(Lane);
    Op.result().set(Lane, {NeedsAll ? (True & Quad) == Quad : bool(True & Quad),
                           bool(Unknown & Quad)});
  }
}

static void derive(Wave &W, const Step &S) {
  Call Op(W, S);
  Values Input = Op.operand(OperandRole::Input);
  OpCode Code = S.Op->Code;
  unsigned Across =
      Code == OpCode::DerivCoarseX || Code == OpCode::DerivFineX ? 1 : 2;
  bool IsFine = Code == OpCode::DerivFineX || Code == OpCode::DerivFineY;
  Operation Subtract = *findCombination(Combination::Subtract, Input.type());
  LaneMask Known = W.findCurrent(OpCall(Op.instruction(), *S.Op).input());
  for (unsigned Lane : W.active()) {
    unsigned From = Lane & ~(IsFine ? Across : 3), To = From + Across;
    for (unsigned I = 0; I != Input.size(); ++I)
      Op.result().set(
          Lane,
          Known.has(From) && Known.has(To)
              ? combine(Subtract, Input.get(To, I), Input.get(From, I))
              : Scalar::undefined(),
          I);
  }
}

Handler steps::findWaveOp(OpCode Code) {
  switch (Code) {
  case OpCode::WaveIsFirstLane:
    return isFirstLane;
  case OpCode::WaveAnyTrue:
  case OpCode::WaveAllTrue:
  case OpCode::WaveActiveBallot:
  case OpCode::WaveAllBitCount:
  case OpCode::WavePrefixBitCount:
  case OpCode::WaveMultiPrefixBitCount:
    return vote;
  case OpCode::WaveActiveAllEqual:
    return allEqual;
  case OpCode::WaveMatch:
    return match;
  case OpCode::WaveReadLaneAt:
  case OpCode::WaveReadLaneFirst:
    return readLane;
  case OpCode::WaveActiveOp:
  case OpCode::WaveActiveBit:
  case OpCode::WavePrefixOp:
  case OpCode::WaveMultiPrefixOp:
    return reduce;
  case OpCode::QuadReadLaneAt:
  case OpCode::QuadOp:
    return readQuadLane;
  case OpCode::QuadVote:
    return voteInQuad;
  case OpCode::DerivCoarseX:
  case OpCode::DerivCoarseY:
  case OpCode::DerivFineX:
  case OpCode::DerivFineY:
    return derive;
  default:
    return nullptr;
  }
}
