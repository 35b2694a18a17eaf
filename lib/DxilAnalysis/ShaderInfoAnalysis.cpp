#include "DxilAnalysis/ShaderInfoAnalysis.h"

#include "DxilAnalysis/Caching.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;

namespace {
struct ShaderInfoAnalysis : AnalysisInfoMixin<ShaderInfoAnalysis> {
  struct Result {
    ShaderInfo Info;
    /// Why Info is empty, if it is.
    std::string Problem;
    /// Made at the first question, as it points into Info.
    std::optional<HandleTracer> Tracer;
  };

  Result run(Module &M, ModuleAnalysisManager &) {
    Result Read;
    Read.Problem = toString(ShaderInfo::read(M).moveInto(Read.Info));
    return Read;
  }

  static inline AnalysisKey Key;
};
} // namespace

Expected<const ShaderInfo &>
dxc::getShaderInfo(Module &M, ModuleAnalysisManager &Analyses) {
  auto &Read = getOwnResult<ShaderInfoAnalysis>(M, Analyses);
  if (!Read.Problem.empty())
    return makeError("{0}", Read.Problem);
  return Read.Info;
}

const HandleTracer &dxc::getHandleTracer(Module &M,
                                         ModuleAnalysisManager &Analyses) {
  auto &Read = getOwnResult<ShaderInfoAnalysis>(M, Analyses);
  if (!Read.Tracer)
    Read.Tracer.emplace(Read.Info.Resources);
  return *Read.Tracer;
}

PreservedAnalyses dxc::preserveOnlyShaderInfo() {
  return PreservedAnalyses::none().preserve<ShaderInfoAnalysis>();
}
