#include "DxilPasses/Fold.h"
#include "DXIL/ImportedForm.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;

static bool isUndefined(const Value *V) {
  const auto *C = dyn_cast<Constant>(V);
  return C && (isa<UndefValue>(C) || C->containsUndefOrPoisonElement());
}

/// Where LLVM has poison, as for 1.0 / 0 or (uint)-1.0, a GPU has a result.
template <typename Range>
static bool losesResult(const Instruction &I, const Value *Result,
                        const Range &Operands) {
  return Result && (I.isBinaryOp() || I.isCast()) && isUndefined(Result) &&
         none_of(Operands, isUndefined);
}

/// LLVM assumes that no divisor is zero; a GPU gives all ones for that.
static Value *foldDivision(Instruction &I, const SimplifyQuery &Query) {
  const auto *Divisor = dyn_cast<Constant>(I.getOperand(1));
  if (!Divisor)
    return nullptr;
  return Divisor->isNullValue() ? Constant::getAllOnesValue(I.getType())
                                : simplifyInstruction(&I, Query);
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
  if (hasNonFiniteOperand(I))
    allowNonFinite(I);
  Value *Result = I.isIntDivRem()
                      ? foldDivision(I, Query.getWithInstruction(&I))
                      : simplifyInstruction(&I, Query.getWithInstruction(&I));
  return losesResult(I, Result, I.operand_values()) ? nullptr : Result;
}

Constant *dxc::foldConstants(Instruction &I, ArrayRef<Constant *> Operands) {
  Constant *Result = ConstantFoldInstOperands(&I, Operands, I.getDataLayout());
  return losesResult(I, Result, Operands) ? nullptr : Result;
}
