// The steps of OptimizePass. Those that return a bool say whether they changed
// anything.
#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_STEPS_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_STEPS_H

#include "dxc/DXIL/Ops.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class DominatorTree;
} // namespace llvm

namespace dxc::optimize {

/// The result of \p Op on constant operands, or null.
llvm::Constant *evaluateOp(const OpInfo &Op, llvm::CallInst &Call);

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

/// Makes statics constants or locals where it can. Drops the writes to statics
/// and groupshared variables that nothing reads.
bool simplifyStatics(llvm::Module &M, bool IsLibrary);

/// Reads arrays that are never changed from where their elements come from.
bool simplifyTables(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses);

/// Makes values of the short local arrays that a variable indexes only to read
/// them, where choosing among the elements is less work than storing them.
bool selectFromArrays(llvm::Function &F);

/// Regroups fast sums and products where that saves work. What \p IsPinned
/// holds for stays as it is.
bool regroup(llvm::Function &F,
             llvm::function_ref<bool(const llvm::Instruction &)> IsPinned);

/// Makes one access of those to neighbouring words of a buffer.
bool mergeBufferAccesses(llvm::Function &F);

/// Starts each chain of mads from what would be added to its result.
bool shortenMadChains(
    llvm::Function &F,
    llvm::function_ref<bool(const llvm::Instruction &)> IsPinned);

/// Whether \p I is quick, and may run in any lane.
bool isCheap(const llvm::Instruction &I);

/// Turns branches around a few cheap instructions into selects, and does once,
/// where branches meet, what each of them ends in.
bool shortenBranches(llvm::Function &F);

} // namespace dxc::optimize

#endif
