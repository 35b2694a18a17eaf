// Rewrites that build new instructions. InstCombine has these and many more,
// but it is slow and leaves DXIL's instruction set.
#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_COMBINE_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_COMBINE_H

#include "dxc/DXIL/OpCall.h"
#include "dxc/DXIL/Resources.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

namespace dxc::optimize {

/// A cheaper equal of \p I, built with \p B, or null. It may be \p I, changed.
/// \p Op is that of \p I, if it is an op.
llvm::Value *combine(llvm::Instruction &I, const OpInfo *Op,
                     llvm::IRBuilderBase &B);

/// The part of combine that is about ops.
llvm::Value *combineOp(const OpCall &Call, llvm::IRBuilderBase &B);

/// The part that is about a phi or a select under \p I, which is an operator, a
/// cast or a comparison.
llvm::Value *combineChoice(llvm::Instruction &I, llvm::IRBuilderBase &B);

/// Integer math, or floating-point math that is not precise.
inline bool mayRegroup(const llvm::Value *V) {
  const auto *Math = llvm::dyn_cast<llvm::FPMathOperator>(V);
  return !Math || (Math->hasAllowReassoc() && Math->hasNoSignedZeros());
}

/// X, if \p V is -X.
inline llvm::Value *getNegated(llvm::Value *V) {
  using namespace llvm::PatternMatch;
  // This rules most out, and sooner than the match would.
  const auto *I = llvm::dyn_cast<llvm::Instruction>(V);
  if (!I || (I->getOpcode() != llvm::Instruction::FSub && !I->isUnaryOp()))
    return nullptr;
  llvm::Value *X = nullptr;
  return match(V, m_FNeg(m_Value(X))) ? X : nullptr;
}

/// Zero times an infinity or a NaN is a NaN.
bool isZeroProduct(llvm::Value *X, llvm::Value *Y);

/// What the handle of \p Call says of its resource, if that is a texture.
std::optional<ResourceProperties> findTexture(const OpCall &Call);

/// The bits of \p V, an i32, that may be one.
uint32_t findPossibleOnes(const llvm::Value *V);

/// Takes out of \p Operand, an i32, the work that shows only in other bits than
/// \p Needed. True if there was any.
bool dropUnneededBits(llvm::Use &Operand, uint32_t Needed);

} // namespace dxc::optimize

#endif
