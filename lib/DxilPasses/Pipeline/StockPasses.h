// LLVM's passes as PassRegistry.def sets them up, from DXC's arguments.
#ifndef DXC_LIB_DXILPASSES_PIPELINE_STOCKPASSES_H
#define DXC_LIB_DXILPASSES_PIPELINE_STOCKPASSES_H

#include "DXIL/Diagnostics.h"
#include "DXIL/VerifyIR.h"
#include "DxilPasses/Pipeline/Registry.h"

#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/Inliner.h"
#include "llvm/Transforms/IPO/StripDeadPrototypes.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/DCE.h"
#include "llvm/Transforms/Scalar/DeadStoreElimination.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/GVN.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Mem2Reg.h"

namespace dxc {

inline llvm::GVNPass makeGVN(PassArguments &Arguments) {
  return llvm::GVNOptions()
      .setMemDep(!Arguments.getFlag("noloads"))
      .setPRE(Arguments.getFlag("enable-pre", true))
      .setLoadPRE(Arguments.getFlag("enable-load-pre", true));
}

inline llvm::ModuleInlinerWrapperPass makeInliner(PassArguments &Arguments) {
  std::optional<unsigned> Threshold = Arguments.getNumber("InlineThreshold");
  return Threshold ? llvm::getInlineParams(*Threshold)
                   : llvm::getInlineParams();
}

inline llvm::LoopUnrollPass makeUnroller(PassArguments &Arguments) {
  return llvm::LoopUnrollPass(llvm::LoopUnrollOptions()
                                  .setPartial(Arguments.getFlag("AllowPartial"))
                                  .setRuntime(Arguments.getFlag("Runtime")));
}

inline llvm::SimplifyCFGPass makeSimplifyCFG(PassArguments &Arguments) {
  return llvm::SimplifyCFGOptions().bonusInstThreshold(
      Arguments.getNumber("Threshold")
          .value_or(Arguments.getNumber("bonus-inst-threshold").value_or(1)));
}

struct NoOpPass : llvm::PassInfoMixin<NoOpPass> {
  llvm::PreservedAnalyses run(llvm::Module &, llvm::ModuleAnalysisManager &) {
    return llvm::PreservedAnalyses::all();
  }
};

/// LLVM's own verifier pass ends the process.
struct CheckIRPass : llvm::PassInfoMixin<CheckIRPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &) {
    report(M.getContext(), verifyIR(M));
    return llvm::PreservedAnalyses::all();
  }
};

} // namespace dxc

#endif
