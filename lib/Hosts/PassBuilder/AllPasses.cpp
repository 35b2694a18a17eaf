#include "Hosts/PassBuilder/AllPasses.h"
#include "DXIL/Diagnostics.h"
#include "DxilAnalysis/Analyses.h"
#include "DxilPasses/Pipeline/Registry.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;
using namespace dxc;

namespace {
/// A parsing callback can only say yes or no, so a wrong argument is reported
/// when the pipeline runs.
struct FailingPass : PassInfoMixin<FailingPass> {
  explicit FailingPass(Error E) : Message(toString(std::move(E))) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    report(M.getContext(), createStringError(Message));
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
  std::string Message;
};

struct AllPasses final : ExtraPasses {
  void registerAnalyses(Analyses &Managers) override {
    Builder.registerModuleAnalyses(Managers.Modules);
    Builder.registerCGSCCAnalyses(Managers.CallGraph);
    Builder.registerFunctionAnalyses(Managers.Functions);
    Builder.registerLoopAnalyses(Managers.Loops);
  }
  Error add(ModulePassManager &Manager, const PassSpec &Pass) override {
    return Builder.parsePassPipeline(Manager, Pass.Text);
  }
  PassBuilder Builder;
};
} // namespace

void dxc::registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(
      [](StringRef Text, ModulePassManager &Manager,
         ArrayRef<PassBuilder::PipelineElement>) {
        PassList List;
        if (errorToBool(List.add(("-passes=" + Text).str())))
          return false;
        std::vector<PassSpec> Passes = List.get();
        const RegisteredPass *Known =
            Passes.size() == 1 ? findPass(Passes[0].Name) : nullptr;
        if (!Known || !Known->IsOurs)
          return false;
        ModulePassManager Parsed;
        if (Error E = addPass(Parsed, *Known, Passes[0].Arguments))
          Manager.addPass(FailingPass(std::move(E)));
        else
          Manager.addPass(std::move(Parsed));
        return true;
      });
}

Expected<std::unique_ptr<ExtraPasses>>
dxc::loadAllPasses(ArrayRef<std::string> PluginPaths) {
  auto All = std::make_unique<AllPasses>();
  registerPasses(All->Builder);
  for (const std::string &Path : PluginPaths) {
    Expected<PassPlugin> Plugin = PassPlugin::Load(Path);
    if (!Plugin)
      return Plugin.takeError();
    Plugin->registerPassBuilderCallbacks(All->Builder);
  }
  return std::move(All);
}
