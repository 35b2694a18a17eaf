// The passes from library code to code for the module's shader model, in the
// order in which a link runs them. Each needs !dx.entryPoints.
#ifndef DXC_LIB_DXILPASSES_LOWER_PASSES_H
#define DXC_LIB_DXILPASSES_LOWER_PASSES_H

#include "llvm/IR/PassManager.h"

namespace dxc {

/// Tells each call that may end an any-hit shader which variables to copy to
/// the payload first. An error if a library no longer shows that.
///
/// Requires: InlinePass follows, as DXIL has no way to say this.
struct PlanPayloadWritesPass : llvm::PassInfoMixin<PlanPayloadWritesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Inlines each call, other than of a [noinline] function that the model can
/// have, and erases the functions that nothing names any longer. Recursion is
/// an error.
struct InlinePass : llvm::PassInfoMixin<InlinePass> {
  /// \p IsChecked promises that there is no recursion, and that no function
  /// grows past MaxLinkedInstructions.
  explicit InlinePass(bool IsChecked = false) : IsChecked(IsChecked) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  bool IsChecked;
};

/// Before 6.6, keeps track of helper lanes in a variable.
struct EmulateHelperLanesPass : llvm::PassInfoMixin<EmulateHelperLanesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Splits variables into scalars and flat arrays, and the vector operations
/// that the model lacks into scalar ones.
struct FlattenPass : llvm::PassInfoMixin<FlattenPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Makes precise all that a precise value is computed from.
struct PropagatePrecisePass : llvm::PassInfoMixin<PropagatePrecisePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Gives each op whose resource is plain to see a handle that is loaded from
/// the resource's variable once, and annotated once.
///
/// Requires: resources are variables of handles, as in a library from 6.6.
struct UnifyHandlesPass : llvm::PassInfoMixin<UnifyHandlesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Folds constants and branches once through, and erases dead code.
struct SimplifyPass : llvm::PassInfoMixin<SimplifyPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Moves the inputs of derivatives and samples above the branches that may part
/// a quad. DXC sinks them to the call of a function that it cannot see.
struct HoistDerivativeInputsPass
    : llvm::PassInfoMixin<HoistDerivativeInputsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Gives every op a handle in the model's form, with no phi, select or variable
/// of handles. An error if the resource depends on control flow.
///
/// Requires: as UnifyHandlesPass; in a shader, each resource has a register.
struct LowerHandlesPass : llvm::PassInfoMixin<LowerHandlesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Replaces the ops that are too new for the model, where older ones will do,
/// and gives an amplification shader the size of the payload that it sends.
struct LowerOpsPass : llvm::PassInfoMixin<LowerOpsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace dxc

#endif
