#include "DxilPasses/Fold.h"
#include "DXIL/ImportedForm.h"

#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;

/// The result of a division by zero is all ones, where LLVM has poison.
static Constant *foldDivisionByZero(const Instruction &I) {
  const auto *Divisor =
      dyn_cast_or_null<Constant>(I.isIntDivRem() ? I.getOperand(1) : nullptr);
  return Divisor && Divisor->isNullValue()
             ? Constant::getAllOnesValue(I.getType())
             : nullptr;
}

/// Whether \p A may undo or absorb \p B in floating-point math.
static bool mayCancel(const Value *A, const Value *B) {
  if (const auto *Inner = dyn_cast<BinaryOperator>(A))
    return A == B || Inner->getOperand(0) == B || Inner->getOperand(1) == B;
  const auto *Real = dyn_cast<ConstantFP>(A);
  if (!Real)
    return A == B || isa<Constant, UnaryOperator>(A);
  const APFloat &Number = Real->getValueAPF();
  return isa<Constant>(B) || !Number.isFiniteNonZero() || ilogb(Number) == 0;
}

/// LLVM takes long to find that nothing folds, which is so for most of a
/// shader.
static bool mayFold(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::FAdd:
  case Instruction::FSub:
  case Instruction::FMul:
  case Instruction::FDiv:
    return mayCancel(I.getOperand(0), I.getOperand(1)) ||
           mayCancel(I.getOperand(1), I.getOperand(0));
  case Instruction::ExtractValue:
    return !isa<CallInst>(I.getOperand(0));
  case Instruction::Call:
    return false;
  default:
    return !I.isCast() || isa<Constant, CastInst>(I.getOperand(0)) ||
           isa<BitCastInst>(I);
  }
}

Value *dxc::foldInstruction(Instruction &I, const SimplifyQuery &Query) {
  if (!mayFold(I))
    return nullptr;
  if (Constant *AllOnes = foldDivisionByZero(I))
    return AllOnes;
  if (hasNonFiniteOperand(I))
    allowNonFinite(I);
  return simplifyInstruction(&I, Query.getWithInstruction(&I));
}
