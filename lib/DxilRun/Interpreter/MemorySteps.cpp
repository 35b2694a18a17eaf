// Pointers, and the variables that they lead to.
#include "DxilRun/Interpreter/Combinations.h"
#include "DxilRun/Interpreter/Steps.h"
#include "DxilRun/Interpreter/Wave.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

void steps::computeAddress(Wave &W, const Step &S) {
  Values Result = W.values(S.Result), Base = W.values(S.Operands[0]);
  for (unsigned Lane : W.active()) {
    bool IsUndefined = Base.undefined().has(Lane);
    Pointer At = Pointer::unpack(Base.bits(Lane)) + int64_t(S.Constant);
    for (size_t I = 0; I != S.Strides.size(); ++I) {
      Values Index = W.values(S.Operands[I + 1]);
      int64_t Steps = SignExtend64(Index.bits(Lane), Index.leaves()[0].Bits);
      At = At + (isInt<32>(Steps) ? Steps * S.Strides[I] : INT64_MAX);
      IsUndefined |= Index.undefined().has(Lane);
    }
    Result.set(Lane, {At.pack(), IsUndefined});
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
  for (unsigned Lane : W.active()) {
    AtomicUpdate Update{S.Compute, Given.get(Lane)};
    if (Compares)
      Update.Expected = W.values(S.Operands[2]).get(Lane);
    Scalar Address = W.values(S.Operands[0]).get(Lane);
    Scalar Old = W.load(Lane, Address, Part, 0, /*IsAtomic=*/true);
    Old.Bits &= maxUIntN(Part.Bits);
    std::optional<Scalar> New = Update.apply(Old);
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
