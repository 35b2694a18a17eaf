#include "DxilAnalysis/Precision.h"

#include "DXIL/ImportedForm.h"
#include "DxilAnalysis/Caching.h"
#include "DxilAnalysis/Slice.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;

bool dxc::hasPrecision(const Instruction &I) {
  if (isa<CallInst>(I))
    return I.getType()->isFPOrFPVectorTy();
  return isa<FCmpInst>(I) || (I.isBinaryOp() && isa<FPMathOperator>(I));
}

bool dxc::isPrecise(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return Call->getAttributes().hasFnAttr(PreciseAttribute);
  return hasPrecision(I) && I.getFastMathFlags().none();
}

namespace {
struct PrecisionAnalysis : AnalysisInfoMixin<PrecisionAnalysis> {
  using Result = SetVector<Instruction *>;
  Result run(Module &M, ModuleAnalysisManager &) {
    std::vector<Instruction *> Precise;
    for (Function &F : M)
      for (Instruction &I : instructions(F))
        if (isPrecise(I))
          Precise.push_back(&I);
    return findBackwardSlice(M, Precise);
  }

  static inline AnalysisKey Key;
};
} // namespace

const SetVector<Instruction *> &
dxc::getPreciseInputs(Module &M, ModuleAnalysisManager &Analyses) {
  return getOwnResult<PrecisionAnalysis>(M, Analyses);
}
