// The pipelines that dxopt, the linker and the dxc plugin share.
#ifndef DXC_LIB_DXILPASSES_PIPELINE_PIPELINES_H
#define DXC_LIB_DXILPASSES_PIPELINE_PIPELINES_H

#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/PassManager.h"

namespace dxc {

/// After an error a pass would only repeat it, or trip over what is left.
template <typename Pass> struct UnlessFailed : Pass {
  explicit UnlessFailed(Pass Step) : Pass(std::move(Step)) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses) {
    if (M.getContext().getDiagHandlerPtr()->HasErrors)
      return llvm::PreservedAnalyses::all();
    return Pass::run(M, Analyses);
  }
};

template <typename Pass>
void addUnlessFailed(llvm::ModulePassManager &Manager, Pass Step) {
  Manager.addPass(UnlessFailed(std::move(Step)));
}

/// Inlining that keeps the writes to a payload.
llvm::ModulePassManager makeInliningPipeline();

/// Adds -dxil-late: matrix handles, lowering, clean-up, trimming, metadata and
/// verification. No step runs after an error. Under \p Strict, the verifier's
/// warnings are errors.
///
/// Ensures: a module with nothing to do keeps all its analyses.
void addLatePipeline(llvm::ModulePassManager &Manager, bool Strict = false);

/// Adds all of -dxil-late but the verifier.
void addLateLowering(llvm::ModulePassManager &Manager);

/// -dxil-late as one pass manager, for PassRegistry.def.
llvm::ModulePassManager makeLatePipeline(bool Strict);

} // namespace dxc

#endif
