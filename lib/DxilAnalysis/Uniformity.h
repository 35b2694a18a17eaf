// Which values are sure to be the same in all active lanes of a wave.
#ifndef DXC_LIB_DXILANALYSIS_UNIFORMITY_H
#define DXC_LIB_DXILANALYSIS_UNIFORMITY_H

#include "dxc/DXIL/ShaderModel.h"

#include "llvm/IR/PassManager.h"

namespace dxc {

/// LLVM's analysis, told what DXIL's ops do. Parameters and variables may
/// differ between lanes. Not valid once the control flow has changed.
class Uniformity {
public:
  explicit Uniformity(ShaderModel Model);

  /// A use after a loop may vary even if its value never does in the loop.
  bool mayVary(const llvm::Use &U);

private:
  llvm::FunctionAnalysisManager Analyses;
};

} // namespace dxc

#endif
