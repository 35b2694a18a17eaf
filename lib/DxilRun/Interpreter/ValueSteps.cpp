// Arithmetic, and moving values between registers.
#include "DxilRun/Interpreter/Steps.h"
#include "DxilRun/Interpreter/Wave.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

/// Computes in all lanes, which is faster than picking the active ones first.
template <unsigned Count> static void compute(Wave &W, const Step &S) {
  const uint32_t *Operands[Count];
  LaneMask Undefined;
  for (unsigned I = 0; I != Count; ++I) {
    Operands[I] = W.words(S.Operands[I].Row);
    Undefined |= W.undefined(S.Operands[I].Row);
  }
  bool IsWhole = W.active() == W.launched();
  uint32_t Row = IsWhole ? S.Result.Row : W.scratch();
  W.undefined(Row) = Undefined;
  S.Compute.apply(W.words(Row), Operands, W.width());
  if (!IsWhole)
    W.copy({S.Result.Row, Row, S.Result.countRows()}, W.active());
}

Handler steps::getComputation(unsigned Operands) {
  static constexpr Handler Handlers[Operation::MaxOperands] = {
      compute<1>, compute<2>, compute<3>, compute<4>,
      compute<5>, compute<6>, compute<7>, compute<8>};
  return Handlers[Operands - 1];
}

void steps::computeAbsorbing(Wave &W, const Step &S) {
  compute<2>(W, S);
  LaneMask &Undefined = W.undefined(S.Result.Row);
  for (unsigned Lane : Undefined &W.active())
    for (Slot Operand : S.Operands)
      if (Scalar Known = W.values(Operand).get(Lane);
          !Known.IsUndefined && Known.Bits == S.Constant)
        Undefined.set(Lane, false);
}

void steps::copy(Wave &W, const Step &S) {
  W.copy({S.Result.Row, S.Operands[0].Row, S.Result.countRows()}, W.active());
}

void steps::select(Wave &W, const Step &S) {
  uint32_t Condition = S.Operands[0].Row;
  LaneMask True = W.test(Condition), Unsure = W.undefined(Condition);
  W.addSteps(S.Result.countRows() / 4);
  const uint32_t *Flags = W.words(Condition);
  bool IsWhole = W.active() == W.launched();
  for (uint32_t I = 0; I != S.Result.countRows(); ++I) {
    uint32_t Yes = S.Operands[1].Row + I, No = S.Operands[2].Row + I;
    uint32_t Row = IsWhole ? S.Result.Row + I : W.scratch();
    uint32_t *Result = W.words(Row);
    const uint32_t *IfTrue = W.words(Yes), *IfFalse = W.words(No);
    for (size_t Lane = 0, End = W.width(); Lane != End; ++Lane)
      Result[Lane] =
          (IfTrue[Lane] & -Flags[Lane]) | (IfFalse[Lane] & (Flags[Lane] - 1));
    W.undefined(Row) =
        Unsure | (W.undefined(Yes) & True) | (W.undefined(No) & ~True);
    if (!IsWhole)
      W.copy({S.Result.Row + I, Row, 1}, W.active());
  }
}

void steps::extractElement(Wave &W, const Step &S) {
  Values Vector = W.values(S.Operands[0]), Index = W.values(S.Operands[1]);
  for (unsigned Lane : W.active()) {
    Scalar At = Index.get(Lane);
    W.values(S.Result).set(Lane, At.IsUndefined || At.Bits >= Vector.size()
                                     ? Scalar::undefined()
                                     : Vector.get(Lane, At.Bits));
  }
}

void steps::insertElement(Wave &W, const Step &S) {
  Values Vector = W.values(S.Result), Index = W.values(S.Operands[1]);
  for (unsigned Lane : W.active()) {
    if (Scalar At = Index.get(Lane); !At.IsUndefined && At.Bits < Vector.size())
      Vector.set(Lane, W.values(S.Operands[0]).get(Lane), At.Bits);
    else
      for (unsigned I = 0; I != Vector.size(); ++I)
        Vector.set(Lane, Scalar::undefined(), I);
  }
}

namespace {
/// The bits of all scalars of a value, the first lowest.
struct AllBits {
  APInt Bits, Undefined;
};
} // namespace

static unsigned countBits(Values Value) {
  unsigned Count = 0;
  for (const Leaf &Part : Value.leaves())
    Count += Part.Bits;
  return Count;
}

static AllBits gather(Values From, unsigned Lane) {
  AllBits All{APInt(countBits(From), 0), APInt(countBits(From), 0)};
  unsigned Position = 0;
  for (auto [I, Part] : enumerate(From.leaves())) {
    All.Bits.insertBits(From.bits(Lane, I), Position, Part.Bits);
    if (From.undefined(I).has(Lane))
      All.Undefined.setBits(Position, Position + Part.Bits);
    Position += Part.Bits;
  }
  return All;
}

static void scatter(const AllBits &All, Values To, unsigned Lane) {
  unsigned Position = 0;
  for (auto [I, Part] : enumerate(To.leaves())) {
    To.set(Lane,
           {All.Bits.extractBitsAsZExtValue(Part.Bits, Position),
            All.Undefined.extractBitsAsZExtValue(Part.Bits, Position) != 0},
           I);
    Position += Part.Bits;
  }
}

static AllBits apply(unsigned Opcode, const AllBits &A, const AllBits &B,
                     unsigned Width) {
  if (Instruction::isShift(Opcode) && !B.Undefined.isZero())
    return {A.Bits, APInt::getAllOnes(Width)};
  APInt Either = A.Undefined | B.Undefined;
  switch (Opcode) {
  case Instruction::Shl:
    return {A.Bits.shl(B.Bits), A.Undefined.shl(B.Bits)};
  case Instruction::LShr:
    return {A.Bits.lshr(B.Bits), A.Undefined.lshr(B.Bits)};
  case Instruction::AShr:
    return {A.Bits.ashr(B.Bits), A.Undefined.ashr(B.Bits)};
  case Instruction::And:
    return {A.Bits & B.Bits,
            Either & (A.Bits | A.Undefined) & (B.Bits | B.Undefined)};
  case Instruction::Or:
    return {A.Bits | B.Bits, Either};
  case Instruction::Xor:
    return {A.Bits ^ B.Bits, Either};
  default:
    return {A.Bits.zextOrTrunc(Width), A.Undefined.zextOrTrunc(Width)};
  }
}

void steps::computeOnBits(Wave &W, const Step &S) {
  Values Result = W.values(S.Result);
  W.addSteps(W.active().count() * (Result.size() + S.Operands[0].countRows()));
  for (unsigned Lane : W.active())
    scatter(::apply(S.Constant, gather(W.values(S.Operands[0]), Lane),
                    gather(W.values(S.Operands[1]), Lane), countBits(Result)),
            Result, Lane);
}
