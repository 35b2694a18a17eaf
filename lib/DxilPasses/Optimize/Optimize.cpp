#include "DxilPasses/Optimize/Optimize.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/WellFormed.h"
#include "DxilPasses/Optimize/DeadCode.h"
#include "DxilPasses/Optimize/GuardedPasses.h"
#include "DxilPasses/Optimize/Steps.h"

#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::optimize;

static bool hasVariables(const Function &F) {
  return any_of(F.getEntryBlock(), IsaPred<AllocaInst>);
}

static bool optimizeFunction(Function &F, FunctionAnalysisManager &Analyses,
                             LoopPolicy &Loops) {
  // Each round can take one level of a loop nest, or of indices into memory.
  constexpr unsigned MostRounds = 16;
  bool Changed = false, MayHaveMore = true;
  for (unsigned Round = 0; MayHaveMore && Round < MostRounds; ++Round) {
    bool Promoted = hasVariables(F) && splitVariables(F, Analyses);
    bool Folded = numberValues(F, Analyses.getResult<DominatorTreeAnalysis>(F));
    Folded |= eraseDeadCode(F, Dead::ValuesAndWrites);
    // Only new constants or fewer values give the later steps more to do.
    bool IsFresh = Round == 0 || Promoted || Folded;
    bool Reshaped = IsFresh && simplifyBranches(F, Analyses);
    Reshaped |= F.size() > 1 && simplifyLoops(F, Analyses, Loops);
    MayHaveMore = Reshaped || ((Promoted || Folded) && hasVariables(F));
    Changed |= Promoted || Folded || Reshaped;
  }
  return Changed;
}

PreservedAnalyses OptimizePass::run(Module &M, ModuleAnalysisManager &Outer) {
  ShaderModel Model;
  if (report(M.getContext(), getModelOrDefault(M).moveInto(Model)))
    return PreservedAnalyses::all();
  FunctionAnalysisManager &Analyses =
      Outer.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  constexpr unsigned FirstModelWithDynamicOffsets = 7;
  LoopPolicy Loops{Model.Minor < FirstModelWithDynamicOffsets};
  auto OptimizeFunctions = [&] {
    bool Changed = false;
    for (Function &F : M)
      if (!F.empty())
        Changed |= optimizeFunction(F, Analyses, Loops);
    return Changed;
  };
  bool Changed = simplifyStatics(M, Model.isLibrary());
  Changed |= OptimizeFunctions();
  if (Changed && simplifyStatics(M, Model.isLibrary()))
    OptimizeFunctions();
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
