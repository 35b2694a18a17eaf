#include "DxilPasses/Pipeline/Pipelines.h"
#include "DxilLinAlg/MatrixHandles/MatrixHandles.h"
#include "DxilPasses/Late/UpdateMetadata.h"
#include "DxilPasses/Legalize/Legalize.h"
#include "DxilValidate/Verify.h"
#include "dxc/DxilPasses/TrimTargetTypes.h"

using namespace llvm;
using namespace dxc;

namespace {
/// After an error a pass would only repeat it, or trip over what is left.
template <typename Pass> struct UnlessFailed : Pass {
  explicit UnlessFailed(Pass Step) : Pass(std::move(Step)) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    if (M.getContext().getDiagHandlerPtr()->HasErrors)
      return PreservedAnalyses::all();
    return Pass::run(M, Analyses);
  }
};
} // namespace

void dxc::addLateLowering(ModulePassManager &Manager) {
  auto Add = [&](auto Step) { Manager.addPass(UnlessFailed(std::move(Step))); };
  // Before lowering inlines, so that each inlined copy has its own matrices.
  Add(CreateMatrixHandlesPass());
  Add(LowerMatrixHandlesPass());
  Add(LegalizePass());
  // After all that removes code.
  Add(TrimTargetTypesPass());
  Add(UpdateMetadataPass());
}

void dxc::addLatePipeline(ModulePassManager &Manager, bool Strict) {
  addLateLowering(Manager);
  Manager.addPass(UnlessFailed(VerifyPass(Strict)));
}

ModulePassManager dxc::makeLatePipeline(bool Strict) {
  ModulePassManager Manager;
  addLatePipeline(Manager, Strict);
  return Manager;
}
