// Which values are sure to be the same in all active lanes of a wave.
#ifndef DXC_LIB_DXILANALYSIS_UNIFORMITY_H
#define DXC_LIB_DXILANALYSIS_UNIFORMITY_H

#include "llvm/IR/PassManager.h"

namespace dxc {

/// Whether lanes may differ on the value of \p U. A use after a loop may vary
/// even if its value never does in the loop. Parameters and variables vary,
/// and so does all in a function with hundreds of nested loops.
///
/// \p Analyses keeps the answers for the function until a pass changes it.
bool mayVary(const llvm::Use &U, llvm::FunctionAnalysisManager &Analyses);

} // namespace dxc

#endif
