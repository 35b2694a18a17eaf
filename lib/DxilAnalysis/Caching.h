// Keeping the results of our analyses in LLVM's analysis managers.
#ifndef DXC_LIB_DXILANALYSIS_CACHING_H
#define DXC_LIB_DXILANALYSIS_CACHING_H

#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

namespace dxc {

/// Runs \p Analysis unless \p Analyses has its result. The manager may be a
/// stock opt's, or empty, so the analysis is registered at its first use.
template <typename Analysis, typename Unit>
typename Analysis::Result &getOwnResult(Unit &IR,
                                        llvm::AnalysisManager<Unit> &Analyses) {
  Analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return Analysis(); });
  return Analyses.template getResult<Analysis>(IR);
}

} // namespace dxc

#endif
