#ifndef DXC_LIB_DXIL_DERIVATIVEINPUTS_H
#define DXC_LIB_DXIL_DERIVATIVEINPUTS_H

#include "llvm/IR/Function.h"

namespace dxc {

/// The uses through which numbers reach the derivatives and samples of \p F,
/// back to the nearest phis. A derivative reads them in every lane of the quad,
/// also in those that skip its branch. With \p ThroughCalls, any function that
/// is called may take a derivative of its arguments.
llvm::SmallVector<llvm::Use *, 0> findDerivativeInputs(llvm::Function &F,
                                                       bool ThroughCalls);

} // namespace dxc

#endif
