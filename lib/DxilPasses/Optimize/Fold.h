// LLVM's simplification of one instruction, by DXIL's rules.
#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_FOLD_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_FOLD_H

#include "llvm/Analysis/SimplifyQuery.h"
#include "llvm/IR/Constant.h"
#include "llvm/IR/ValueHandle.h"

namespace dxc {

/// While it lives, the divisions and shifts of a function that may be out of
/// range are guarded. LLVM would conclude from x / n that n is not zero, and
/// that the result is at most x.
class GuardedOperators {
public:
  explicit GuardedOperators(llvm::Function &F);
  GuardedOperators(const GuardedOperators &) = delete;
  GuardedOperators &operator=(const GuardedOperators &) = delete;
  ~GuardedOperators();

  /// \p I; or what replaces it, if it is a guard that is ready to be folded.
  llvm::Instruction &reveal(llvm::Instruction &I) const;

private:
  llvm::SmallVector<llvm::WeakVH, 4> Guards;
};

/// A constant or an earlier value that equals \p I, or null. Calls never fold.
/// Its function must have GuardedOperators.
llvm::Value *foldInstruction(llvm::Instruction &I,
                             const llvm::SimplifyQuery &Query);

/// What \p I would give for \p Operands, or null.
llvm::Constant *foldConstants(llvm::Instruction &I,
                              llvm::ArrayRef<llvm::Constant *> Operands);

} // namespace dxc

#endif
