#include "DxilPasses/Optimize/Fold.h"
#include "DXIL/Guards.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;

GuardedOperators::GuardedOperators(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if ((I.isIntDivRem() || I.isShift()) && mayBeOutOfRange(I))
      Guards.emplace_back(&guardOperator(I));
}

GuardedOperators::~GuardedOperators() {
  for (Value *Guard : Guards)
    if (Guard)
      restoreOperator(*cast<Instruction>(Guard), *getGuardedOperator(*Guard));
}

Instruction &GuardedOperators::reveal(Instruction &I) const {
  std::optional<GuardedOperator> Guarded =
      Guards.empty() ? std::nullopt : getGuardedOperator(I);
  return Guarded && isa<Constant>(I.getOperand(1))
             ? restoreOperator(I, *Guarded)
             : I;
}

static bool isUndefined(const Value *V) {
  const auto *C = dyn_cast<Constant>(V);
  return C && (isa<UndefValue>(C) || C->containsUndefOrPoisonElement());
}

/// Whether a device may flush \p V, an operand or the result of \p I.
static bool mayBeFlushed(const Instruction &I, const Value *V) {
  return hasDenormal(*V) &&
         (I.isBinaryOp() || isa<FCmpInst, FPExtInst, FPTruncInst>(I));
}

/// Whether a device may give something else for \p I than LLVM's \p Result.
template <typename Range>
static bool isUpToDevice(const Instruction &I, const Value *Result,
                         const Range &Operands) {
  if (mayBeFlushed(I, Result) ||
      any_of(Operands, [&](const Value *V) { return mayBeFlushed(I, V); }))
    return true;
  // What float math gives is flushed already.
  if (!isa<Constant, BinaryOperator>(Result) && mustFlush(I))
    return true;
  // Where LLVM has poison, as for (uint)-1.0, a device has a result.
  return (I.isBinaryOp() || I.isCast()) && isUndefined(Result) &&
         none_of(Operands, isUndefined);
}

/// LLVM assumes that a divisor or the count of a shift is in range.
static Value *foldOutOfRange(Instruction &I) {
  const auto *Right = dyn_cast<Constant>(I.getOperand(1));
  if (!Right)
    return nullptr;
  // Direct3D defines this much.
  if (Right->isNullValue() && I.getType()->isIntOrIntVectorTy(32) &&
      (I.getOpcode() == Instruction::UDiv ||
       I.getOpcode() == Instruction::URem))
    return Constant::getAllOnesValue(I.getType());
  auto *Left = dyn_cast<Constant>(I.getOperand(0));
  return Left ? foldConstants(I, {Left, cast<Constant>(I.getOperand(1))})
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
  case Instruction::FMul:
    // Whether X * 0 is zero is for isFinite to say.
    if (const auto *Factor = dyn_cast<ConstantFP>(I.getOperand(1));
        Factor && Factor->isZero() && !isa<Constant>(I.getOperand(0)))
      return false;
    [[fallthrough]];
  case Instruction::FAdd:
  case Instruction::FSub:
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
  if (I.isBinaryOp() && mayBeOutOfRange(I))
    return foldOutOfRange(I);
  // SROA makes poison of a read out of range. A device reads some value, of
  // which x & 0 still leaves nothing.
  for (Use &Operand : I.operands())
    if (isa<PoisonValue>(Operand))
      Operand = UndefValue::get(Operand->getType());
  Value *Result = simplifyInstruction(&I, Query.getWithInstruction(&I));
  if (!Result || isUpToDevice(I, Result, I.operand_values()))
    return nullptr;
  return isa<PoisonValue>(Result) ? UndefValue::get(I.getType()) : Result;
}

Constant *dxc::foldConstants(Instruction &I, ArrayRef<Constant *> Operands) {
  Constant *Result = ConstantFoldInstOperands(&I, Operands, I.getDataLayout());
  return Result && !isUpToDevice(I, Result, Operands) ? Result : nullptr;
}
