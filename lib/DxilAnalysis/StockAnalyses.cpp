// Apart from Analyses.cpp, so that a program without stock passes links none.
#include "DxilAnalysis/Analyses.h"

#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/CtxProfAnalysis.h"
#include "llvm/Analysis/EphemeralValuesCache.h"
#include "llvm/Analysis/InlineAdvisor.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/MemoryDependenceAnalysis.h"
#include "llvm/Analysis/MemorySSA.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

template <typename... Ts, typename Manager> static void add(Manager &To) {
  (To.registerPass([] { return Ts(); }), ...);
}

void dxc::Analyses::registerForStockPasses() {
  add<BasicAA, BlockFrequencyAnalysis, BranchProbabilityAnalysis,
      EphemeralValuesAnalysis, LoopAnalysis, MemoryDependenceAnalysis,
      MemorySSAAnalysis, OptimizationRemarkEmitterAnalysis,
      PostDominatorTreeAnalysis, ScalarEvolutionAnalysis,
      ShouldNotRunFunctionPassesAnalysis>(Functions);
  add<FunctionAnalysisManagerCGSCCProxy>(CallGraph);
  add<CtxProfAnalysis, InlineAdvisorAnalysis, LazyCallGraphAnalysis,
      ProfileSummaryAnalysis>(Modules);
  Functions.registerPass([] {
    AAManager Aliases;
    Aliases.registerFunctionAnalysis<BasicAA>();
    return Aliases;
  });

  auto Instrumentation = [&] { return PassInstrumentationAnalysis(Callbacks); };
  CallGraph.registerPass(Instrumentation);
  Loops.registerPass(Instrumentation);
  Modules.registerPass(
      [&] { return CGSCCAnalysisManagerModuleProxy(CallGraph); });
  CallGraph.registerPass(
      [&] { return ModuleAnalysisManagerCGSCCProxy(Modules); });
  Functions.registerPass(
      [&] { return CGSCCAnalysisManagerFunctionProxy(CallGraph); });
  Functions.registerPass(
      [&] { return LoopAnalysisManagerFunctionProxy(Loops); });
  Loops.registerPass(
      [&] { return FunctionAnalysisManagerLoopProxy(Functions); });
}
