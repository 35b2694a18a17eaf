#include "DxilPasses/Legalize/Cycles.h"
#include "DxilAnalysis/BackEdges.h"

#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/FixIrreducible.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;

static bool isReducible(Function &F) {
  BackEdges Edges(F);
  return Edges.empty() || !Edges.findIrreducible(DominatorTree(F));
}

bool legalize::makeReducible(Function &F) {
  if (isReducible(F))
    return false;
  // LLVM's pass can redirect only the edges of branches.
  removeUnreachableBlocks(F);
  for (BasicBlock *Block : to_vector(make_pointer_range(F)))
    if (auto *Switch = dyn_cast<SwitchInst>(Block->getTerminator()))
      for (unsigned I = 0; I != Switch->getNumSuccessors(); ++I)
        SplitCriticalEdge(Switch, I);

  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return LoopAnalysis(); });
  Analyses.registerPass([] { return CycleAnalysis(); });
  FixIrreduciblePass().run(F, Analyses);
  assert(isReducible(F) && "each cycle was given one header");
  return true;
}
