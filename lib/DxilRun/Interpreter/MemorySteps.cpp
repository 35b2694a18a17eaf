// Pointers, and the variables that they lead to.
#include "DxilRun/Interpreter/Combinations.h"
#include "DxilRun/Interpreter/Steps.h"
#include "DxilRun/Interpreter/Wave.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

void steps::computeAddress(Wave &W, const Step &S) {
  // Only the offset changes, which is a pointer's first row.
  W.copy({S.Result.Row, S.Operands[0].Row, S.Result.countRows()}, W.active());
  uint32_t *Offsets = W.words(S.Result.Row);
  auto Add = [&](unsigned Lane, int64_t Bytes) {
    Offsets[Lane] = (Pointer{0, int32_t(Offsets[Lane])} + Bytes).Offset;
  };
  for (unsigned Lane : S.Constant ? W.active() : LaneMask())
    Add(Lane, int64_t(S.Constant));
  for (auto [Operand, Stride] : zip_equal(S.Operands.drop_front(), S.Strides)) {
    Values Index = W.values(Operand);
    for (unsigned Lane : W.active()) {
      int64_t Steps = SignExtend64(Index.bits(Lane), Index.leaves()[0].Bits);
      Add(Lane, isInt<32>(Steps) ? Steps * Stride : INT64_MAX);
    }
    W.undefined(S.Result.Row) |= Index.undefined() & W.active();
  }
}

void steps::markNonUniform(Wave &W, const Step &S) {
  Values Result = W.values(S.Result);
  for (unsigned Lane : W.active()) {
    Scalar Address = Result.get(Lane);
    Address.Bits |= Pointer::NonUniformBit;
    Result.set(Lane, Address);
  }
}

void steps::load(Wave &W, const Step &S) {
  Values Result = W.values(S.Result), Address = W.values(S.Operands[0]);
  for (unsigned I = 0; I != Result.size(); ++I)
    for (unsigned Lane : W.active())
      Result.set(Lane, W.load(Lane, Address.get(Lane), Result.leaves()[I], I),
                 I);
}

void steps::store(Wave &W, const Step &S) {
  Values Address = W.values(S.Operands[0]), Stored = W.values(S.Operands[1]);
  for (unsigned I = 0; I != Stored.size(); ++I)
    for (unsigned Lane : W.active())
      W.store(Lane, Address.get(Lane), Stored.leaves()[I], Stored.get(Lane, I),
              I);
}

void steps::forget(Wave &W, const Step &S) {
  for (unsigned Lane : W.active())
    W.forget(Lane, W.values(S.Operands[0]).get(Lane));
}

void steps::updateAtomically(Wave &W, const Step &S) {
  Values Result = W.values(S.Result), Given = W.values(S.Operands[1]);
  const Leaf &Part = Given.leaves()[0];
  bool Compares = S.Operands.size() > 2;
  bool Clears = !Compares && cast<AtomicRMWInst>(S.Source)->getOperation() ==
                                 AtomicRMWInst::And;
  for (unsigned Lane : W.active()) {
    AtomicUpdate Update{S.Compute, Given.get(Lane)};
    if (Compares)
      Update.Expected = W.values(S.Operands[2]).get(Lane);
    Scalar Address = W.values(S.Operands[0]).get(Lane);
    Scalar Old = W.load(Lane, Address, Part, 0, /*IsAtomic=*/true);
    Old.Bits &= maxUIntN(Part.Bits);
    // Threads that share a word each clear their field and then set it. Marks
    // are not for single bits, so the whole word counts as set.
    std::optional<Scalar> New =
        Update.apply({Old.Bits, Old.IsUndefined && !Clears});
    if (New)
      W.store(Lane, Address, Part, *New, 0, /*IsAtomic=*/true);
    Result.set(Lane, Old);
    if (Compares)
      Result.set(
          Lane,
          {New.has_value(), Old.IsUndefined || Update.Expected->IsUndefined},
          1);
  }
}
