#include "DxilAnalysis/Analyses.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

dxc::Analyses::Analyses(PassInstrumentationCallbacks *Callbacks)
    : Callbacks(Callbacks) {
  auto Instrumentation = [&] { return PassInstrumentationAnalysis(Callbacks); };
  Modules.registerPass(Instrumentation);
  Modules.registerPass(
      [&] { return FunctionAnalysisManagerModuleProxy(Functions); });
  Functions.registerPass(Instrumentation);
  Functions.registerPass(
      [&] { return ModuleAnalysisManagerFunctionProxy(Modules); });
  Functions.registerPass([] { return AssumptionAnalysis(); });
  Functions.registerPass([] { return DominatorTreeAnalysis(); });
  Functions.registerPass([] { return TargetIRAnalysis(); });
  Functions.registerPass([] { return TargetLibraryAnalysis(); });
}
