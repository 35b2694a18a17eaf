#include "DxilAnalysis/Uniformity.h"

#include "DXIL/ImportedForm.h"
#include "DXIL/WellFormed.h"
#include "DxilAnalysis/Caching.h"
#include "DxilAnalysis/LoopForest.h"

#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;
using namespace dxc;

/// Default means that equal operands give equal results.
static InstructionUniformity getUniformity(const OpInfo &Op,
                                           ShaderModel Model) {
  // Each lane of a ray shader may have its own local root signature's values.
  if (Op.Uniformity == OpUniformity::PerLane ||
      (Op.Code == OpCode::CreateHandleForLib && Model.isLibrary()))
    return InstructionUniformity::NeverUniform;
  return Op.Uniformity == OpUniformity::Uniform
             ? InstructionUniformity::AlwaysUniform
             : InstructionUniformity::Default;
}

/// Whether each lane has its own copy of what \p Load reads.
static bool readsOwnMemory(const LoadInst &Load) {
  const auto *Variable =
      dyn_cast<GlobalVariable>(getUnderlyingObject(Load.getPointerOperand()));
  return !Variable || !(Variable->isConstant() || Variable->isDeclaration() ||
                        Variable->getAddressSpace() != 0);
}

namespace {
class WaveModel final : public TargetTransformInfoImplBase {
public:
  WaveModel(const DataLayout &DL, ShaderModel Model)
      : TargetTransformInfoImplBase(DL), Model(Model) {}

  bool hasBranchDivergence(const Function *) const override { return true; }

  InstructionUniformity
  getInstructionUniformity(const Value *V) const override {
    if (const OpInfo *Op = getOpInfo(V))
      return getUniformity(*Op, Model);
    bool Varies = isa<Argument, AtomicRMWInst, AtomicCmpXchgInst>(V);
    if (const auto *Load = dyn_cast<LoadInst>(V))
      Varies = readsOwnMemory(*Load);
    else if (const auto *Call = dyn_cast<CallInst>(V))
      Varies = !Call->getCalledFunction() ||
               !(Call->getCalledFunction()->isIntrinsic() ||
                 Call->getCalledFunction()->getName().starts_with(FormPrefix));
    return Varies ? InstructionUniformity::NeverUniform
                  : InstructionUniformity::Default;
  }

private:
  ShaderModel Model;
};

/// LLVM's analysis asks the target, and the shared manager's knows no DXIL. So
/// the result is a manager of its own.
struct WaveUniformityAnalysis : AnalysisInfoMixin<WaveUniformityAnalysis> {
  struct Result {
    /// Null if it would take too long.
    std::unique_ptr<FunctionAnalysisManager> Inner;
  };
  Result run(Function &F, FunctionAnalysisManager &);

  static inline AnalysisKey Key;
};
} // namespace

WaveUniformityAnalysis::Result
WaveUniformityAnalysis::run(Function &F, FunctionAnalysisManager &) {
  ShaderModel Model = cantFail(getModelOrDefault(*F.getParent()));
  auto Inner = std::make_unique<FunctionAnalysisManager>();
  Inner->registerPass([] { return PassInstrumentationAnalysis(); });
  Inner->registerPass([] { return DominatorTreeAnalysis(); });
  Inner->registerPass([] { return CycleAnalysis(); });
  Inner->registerPass([] { return UniformityInfoAnalysis(); });
  Inner->registerPass([Model] {
    return TargetIRAnalysis([Model](const Function &Shader) {
      return TargetTransformInfo(
          std::make_unique<WaveModel>(Shader.getDataLayout(), Model));
    });
  });
  // LLVM's cycles take time and memory that are quadratic in their depth.
  constexpr unsigned MostLevels = 256;
  if (F.size() > MostLevels &&
      LoopForest(Inner->getResult<DominatorTreeAnalysis>(F)).getHeight() >
          MostLevels)
    return {};
  return {std::move(Inner)};
}

bool dxc::mayVary(const Use &U, FunctionAnalysisManager &Analyses) {
  if (isa<Constant>(U))
    return false;
  Function &F = *cast<Instruction>(U.getUser())->getFunction();
  const auto &Inner = getOwnResult<WaveUniformityAnalysis>(F, Analyses).Inner;
  return !Inner ||
         Inner->getResult<UniformityInfoAnalysis>(F).isDivergentUse(U);
}
