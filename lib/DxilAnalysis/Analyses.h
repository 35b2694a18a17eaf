// Analysis managers without llvm::PassBuilder, which doubles a tool's start-up
// time by pulling in every pass.
#ifndef DXC_LIB_DXILANALYSIS_ANALYSES_H
#define DXC_LIB_DXILANALYSIS_ANALYSES_H

#include "llvm/Analysis/CGSCCPassManager.h"
#include "llvm/Analysis/LoopAnalysisManager.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

namespace dxc {

struct Analyses {
  /// Enough for our own passes.
  explicit Analyses(llvm::PassInstrumentationCallbacks *Callbacks = nullptr);

  /// Adds what the stock passes of PassRegistry.def need.
  void registerForStockPasses();

  // Each outer manager must go before the inner ones.
  llvm::LoopAnalysisManager Loops;
  llvm::FunctionAnalysisManager Functions;
  llvm::CGSCCAnalysisManager CallGraph;
  llvm::ModuleAnalysisManager Modules;

private:
  llvm::PassInstrumentationCallbacks *Callbacks;
};

} // namespace dxc

#endif
