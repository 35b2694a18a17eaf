#include "DxilIO/Legacy/Encoding.h"
#include "DXIL/Guards.h"

#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace dxc;

unsigned legacy::encodeFlags(const Value &Operator) {
  if (std::optional<GuardedOperator> Guarded =
          isa<CallInst>(Operator) ? getGuardedOperator(Operator) : std::nullopt)
    return Guarded->Opcode == Instruction::Shl
               ? (Guarded->HasNoUnsignedWrap ? NoUnsignedWrap : 0U) |
                     (Guarded->HasNoSignedWrap ? NoSignedWrap : 0U)
               : (Guarded->IsExact ? Exact : 0U);
  if (!isa<BinaryOperator, FCmpInst>(Operator))
    return 0;
  const auto &I = cast<Instruction>(Operator);
  if (isa<OverflowingBinaryOperator>(I))
    return (I.hasNoUnsignedWrap() ? NoUnsignedWrap : 0U) |
           (I.hasNoSignedWrap() ? NoSignedWrap : 0U);
  if (isa<PossiblyExactOperator>(I))
    return I.isExact() ? Exact : 0U;
  if (!isa<FPMathOperator>(I))
    return 0;
  if (I.hasAllowReassoc() && I.hasNoSignedZeros() && I.hasAllowReciprocal())
    return Fast | NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal;
  return (I.hasNoNaNs() ? NoNaNs : 0U) | (I.hasNoInfs() ? NoInfs : 0U) |
         (I.hasNoSignedZeros() ? NoSignedZeros : 0U) |
         (I.hasAllowReciprocal() ? AllowReciprocal : 0U);
}

void legacy::applyFlags(Instruction &I, uint64_t Flags) {
  if (isa<OverflowingBinaryOperator>(I)) {
    I.setHasNoUnsignedWrap(Flags & NoUnsignedWrap);
    I.setHasNoSignedWrap(Flags & NoSignedWrap);
  } else if (isa<PossiblyExactOperator>(I)) {
    I.setIsExact(Flags & Exact);
  } else if (isa<FPMathOperator>(I)) {
    FastMathFlags Math;
    Math.setNoNaNs(Flags & NoNaNs);
    Math.setNoInfs(Flags & NoInfs);
    Math.setNoSignedZeros(Flags & NoSignedZeros);
    Math.setAllowReciprocal(Flags & AllowReciprocal);
    I.setFastMathFlags(Flags & Fast ? FastMathFlags::getFast() : Math);
  }
}
