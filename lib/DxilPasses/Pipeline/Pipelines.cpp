#include "DxilPasses/Pipeline/Pipelines.h"
#include "DxilLinAlg/MatrixHandles/MatrixHandles.h"
#include "DxilPasses/Late/UpdateMetadata.h"
#include "DxilPasses/Legalize/Legalize.h"
#include "DxilPasses/Lower/Passes.h"
#include "DxilValidate/Verify.h"
#include "dxc/DxilPasses/TrimTargetTypes.h"

using namespace llvm;
using namespace dxc;

void dxc::addLateLowering(ModulePassManager &Manager) {
  // Before lowering inlines, so that each inlined copy has its own matrices.
  addUnlessFailed(Manager, CreateMatrixHandlesPass());
  addUnlessFailed(Manager, LowerMatrixHandlesPass());
  addUnlessFailed(Manager, LegalizePass());
  // After all that removes code.
  addUnlessFailed(Manager, TrimTargetTypesPass());
  addUnlessFailed(Manager, UpdateMetadataPass());
}

void dxc::addLatePipeline(ModulePassManager &Manager, bool Strict) {
  addLateLowering(Manager);
  addUnlessFailed(Manager, VerifyPass(Strict));
}

ModulePassManager dxc::makeLatePipeline(bool Strict) {
  ModulePassManager Manager;
  addLatePipeline(Manager, Strict);
  return Manager;
}

ModulePassManager dxc::makeInliningPipeline() {
  ModulePassManager Manager;
  addUnlessFailed(Manager, PlanPayloadWritesPass());
  addUnlessFailed(Manager, InlinePass());
  return Manager;
}
