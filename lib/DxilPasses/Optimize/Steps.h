// The steps of OptimizePass. Those that return a bool say whether they changed
// anything.
#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_STEPS_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_STEPS_H

#include "dxc/DXIL/Ops.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class DominatorTree;
} // namespace llvm

namespace dxc::optimize {

/// The result of \p Op on constant operands, or null.
llvm::Constant *evaluateOp(const OpInfo &Op, llvm::CallInst &Call);

/// Whether \p V is sure to be neither infinite nor a NaN.
bool isFinite(const llvm::Value *V);

/// A cheaper equal of \p I, built with \p B, or null. It may be \p I, changed.
/// \p Op is that of \p I, if it is an op.
llvm::Value *combine(llvm::Instruction &I, const OpInfo *Op,
                     llvm::IRBuilderBase &B);

/// Folds, combines and numbers the values of \p F in one sweep. The control
/// flow stays, though a condition may become constant.
bool numberValues(llvm::Function &F, llvm::DominatorTree &Dominators);

struct LoopPolicy {
  /// Whether a loop must be unrolled if it varies the offset of a sample.
  bool NeedsLiteralOffsets;
  /// The instructions that unrolling may still add, or run to count trips.
  uint64_t Budget = 1 << 21;
};

/// Deletes loops without effect, and unrolls those that must or should be.
bool simplifyLoops(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses,
                   LoopPolicy &Policy);

/// Makes statics constants or locals where it can, and drops unread ones.
bool simplifyStatics(llvm::Module &M, bool IsLibrary);

} // namespace dxc::optimize

#endif
