// Our passes inside stock opt and Clang.
#include "DXIL/Diagnostics.h"
#include "DXIL/ImportedForm.h"
#include "Driver/Tool.h"
#include "DxilPasses/Legalize/Unguard.h"
#include "DxilPasses/Pipeline/Pipelines.h"
#include "Hosts/PassBuilder/AllPasses.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;
using namespace dxc;

namespace {
struct LateIfDxilPass : PassInfoMixin<LateIfDxilPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    bool IsDxil = false;
    if (report(M.getContext(), isImportedForm(M).moveInto(IsDxil)) || !IsDxil)
      return PreservedAnalyses::all();
    unguard(M);
    Analyses.invalidate(M, PreservedAnalyses::none());
    ModulePassManager Late;
    addLatePipeline(Late);
    Late.run(M, Analyses);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};
} // namespace

extern "C" LLVM_ALWAYS_EXPORT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "DxilPasses", getVersion(),
          [](PassBuilder &Builder) {
            registerPasses(Builder);
            Builder.registerOptimizerLastEPCallback(
                [](ModulePassManager &Manager, OptimizationLevel,
                   ThinOrFullLTOPhase) { Manager.addPass(LateIfDxilPass()); });
          }};
}
