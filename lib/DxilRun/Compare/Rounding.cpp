#include "DxilRun/Compare/Rounding.h"

#include "DXIL/SmallFloats.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::compare;
using run::Scalar;

static bool testsForSpecials(const Instruction &I) {
  if (std::optional<OpCode> Code = getOpCode(&I))
    return is_contained({OpCode::IsNaN, OpCode::IsInf, OpCode::IsFinite},
                        *Code);
  const auto *Compare = dyn_cast<FCmpInst>(&I);
  if (!Compare)
    return false;
  return Compare->getPredicate() == CmpInst::FCMP_UNO ||
         Compare->getPredicate() == CmpInst::FCMP_ORD ||
         all_equal(I.operand_values()) ||
         any_of(I.operand_values(), [](const Value *Operand) {
           const auto *Number = dyn_cast<ConstantFP>(Operand);
           return Number && Number->isInfinity();
         });
}

Nudger::Nudger(const Subject &Code) {
  SmallVector<const Instruction *, 16> Pending;
  Code.forEachInstruction([&](const Instruction &I) {
    Numbers.try_emplace(&I, Numbers.size());
    if (testsForSpecials(I))
      Pending.push_back(&I);
  });
  while (!Pending.empty())
    for (const Value *Operand : Pending.pop_back_val()->operand_values())
      if (const auto *I = dyn_cast<Instruction>(Operand))
        if (I->getType()->isFPOrFPVectorTy() && Tested.insert(I).second)
          Pending.push_back(I);
}

/// What a compiler makes of x * 0, x - x or x / x, whatever x is. Nothing for
/// an instruction that has no such rule.
static std::optional<double> getFoldedResult(const Instruction &I) {
  if (I.getOpcode() == Instruction::FDiv)
    return 1;
  if (isa<BinaryOperator>(I))
    return 0;
  std::optional<OpCode> Code = getOpCode(&I);
  if (Code && is_contained({OpCode::FMad, OpCode::Dot2, OpCode::Dot3,
                            OpCode::Dot4, OpCode::FDot},
                           *Code))
    return 0;
  return std::nullopt;
}

/// Whether \p A and \p B look alike, as two loads of one constant do.
static bool areAlike(const Value *A, const Value *B, unsigned Depth = 4) {
  const auto *X = dyn_cast<Instruction>(A), *Y = dyn_cast<Instruction>(B);
  return A == B ||
         (Depth && X && Y && X->isSameOperationAs(Y) &&
          all_of(seq(X->getNumOperands()), [&](unsigned N) {
            return areAlike(X->getOperand(N), Y->getOperand(N), Depth - 1);
          }));
}

/// Whether \p Sum has a term twice, as x + y - x has.
static bool mayCancel(const Instruction &Sum) {
  constexpr size_t MostParts = 16;
  SmallVector<const Value *, MostParts> Parts = {&Sum};
  for (size_t Next = 0; Next != Parts.size() && Next != MostParts; ++Next) {
    const Value *Part = Parts[Next];
    if (any_of(ArrayRef(Parts).take_front(Next),
               [&](const Value *Other) { return areAlike(Part, Other); }))
      return true;
    if (const auto *I = dyn_cast<Instruction>(Part);
        I &&
        is_contained({Instruction::FAdd, Instruction::FSub}, I->getOpcode()))
      append_range(Parts, I->operand_values());
  }
  return false;
}

uint64_t Nudger::nudge(unsigned Attempt, const Instruction &I, unsigned Width,
                       uint64_t Bits) const {
  Key Dice = Key(Attempt) / Numbers.lookup(&I) / Bits;
  double Value = decodeReal(Bits, Width);
  if (!std::isfinite(Value)) {
    std::optional<double> Folded = getFoldedResult(I);
    bool Folds = Folded && Dice.below(2) && !Tested.contains(&I);
    if (!Folds)
      return Bits;
    // What is left may lie on either side of zero.
    if (std::isnan(Value) && mayCancel(I))
      Folded = double((Dice / 1).below(3)) - 1;
    return encodeReal(*Folded, Width);
  }
  uint64_t Sign = uint64_t(1) << (Width - 1);
  if (Value == 0)
    return Dice.below(2) ? Bits ^ Sign : Bits;
  // Later attempts go further, for the errors that many roundings add up to.
  uint64_t Ulps = 1 + (Dice / 1).below(1 + std::min(Attempt / 4, 3U));
  if ((Bits & ~Sign) <= Ulps)
    return Bits;
  uint64_t Moved = Dice.below(2) ? Bits + Ulps : Bits - Ulps;
  // The largest number is rounded up to infinity.
  return std::isnan(decodeReal(Moved, Width)) ? Bits : Moved;
}

bool compare::refines(const Output &Type, std::optional<Scalar> A,
                      std::optional<Scalar> B) {
  if (!A || !B)
    return !A && !B;
  if (A->IsUndefined || B->IsUndefined)
    return A->IsUndefined;
  return A->Bits == B->Bits ||
         (std::isnan(Type.decode(A->Bits)) && std::isnan(Type.decode(B->Bits)));
}

Spread::Spread(const Output &Type, std::optional<Scalar> Value)
    : Type(Type), First(Value) {
  add(Value);
}

void Spread::add(std::optional<Scalar> Value) {
  Varies |= !refines(Type, First, Value) || !refines(Type, Value, First);
  HasNothing |= !Value;
  HasUndefined |= Value && Value->IsUndefined;
  if (!Value || Value->IsUndefined)
    return;
  double Number = Type.decode(Value->Bits);
  HasNaN |= std::isnan(Number);
  Least = std::fmin(Least, Number);
  Most = std::fmax(Most, Number);
}

bool Spread::meets(const Spread &B) const {
  if (!Varies && (Type.IsPrecise || !B.Varies))
    // Only `precise` keeps the sign of a zero.
    return Type.IsReal && !Type.IsPrecise && Least == 0 && B.Least == 0;
  if (HasUndefined || (HasNothing && B.HasNothing) || (HasNaN && B.HasNaN))
    return true;
  // A NaN that math need not give says nothing of the number in its place.
  if (HasNaN && Varies)
    return !B.HasUndefined;
  if (Least > Most || B.Least > B.Most)
    return false;
  // The runs are a sample, so the true spread is wider.
  auto Width = [](const Spread &Of) {
    return Of.Least == Of.Most ? 0 : Of.Most - Of.Least;
  };
  double Margin = 2 * (Width(*this) + Width(B));
  return std::isinf(Margin) ||
         (B.Least <= Most + Margin && Least <= B.Most + Margin);
}
