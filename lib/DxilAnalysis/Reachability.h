// What can run once a function is entered, or once a block is left.
#ifndef DXC_LIB_DXILANALYSIS_REACHABILITY_H
#define DXC_LIB_DXILANALYSIS_REACHABILITY_H

#include "DXIL/EntryPoints.h"
#include "DXIL/OpRequirements.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/PassManager.h"

namespace dxc {

/// A bit for each Stage, as toStageSet gives them.
using StageSet = uint16_t;

/// Follows the direct calls of user functions, declared or defined; ops and
/// intrinsics are left out. A body is looked at once, at the first question
/// that needs it, so the module must not change while this is in use.
class Reachability {
public:
  using Functions = llvm::SetVector<const llvm::Function *>;

  explicit Reachability(const llvm::Module &M) : M(M) {}

  /// Each once, in the order of the code.
  llvm::ArrayRef<const llvm::Function *> getCallees(const llvm::Function &F);

  /// \p Starts, and then all that they lead to, the nearest first.
  Functions findReached(llvm::ArrayRef<const llvm::Function *> Starts);

  /// For each function that one of \p Entries reaches, the stages of those that
  /// do. A patch constant function counts as part of its hull shader.
  llvm::DenseMap<const llvm::Function *, StageSet>
  findStages(llvm::ArrayRef<EntryPoint> Entries);

  /// The bytes of groupshared memory that \p F and all that it reaches name.
  uint64_t getGroupSharedBytes(const llvm::Function &F);

private:
  const llvm::Module &M;
  llvm::DenseMap<const llvm::Function *, std::vector<const llvm::Function *>>
      Callees;
  std::optional<llvm::DenseMap<const llvm::Function *, uint64_t>> GroupShared;
};

/// \p Analyses keeps the answers until a pass changes the module.
Reachability &getReachability(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);

/// The blocks that can run after one of \p Blocks has ended. One of those is
/// among them only if it is in a loop, or follows another.
llvm::SmallPtrSet<const llvm::BasicBlock *, 16>
findLaterBlocks(llvm::ArrayRef<const llvm::BasicBlock *> Blocks);

} // namespace dxc

#endif
