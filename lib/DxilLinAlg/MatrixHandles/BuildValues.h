#ifndef DXC_LIB_DXILLINALG_MATRIXHANDLES_BUILDVALUES_H
#define DXC_LIB_DXILLINALG_MATRIXHANDLES_BUILDVALUES_H

#include "DxilLinAlg/MatrixHandles/TraceHandles.h"
#include "DxilLinAlg/MatrixHandles/ValueOps.h"

namespace dxc {

/// Puts the value form of each handle op of \p F beside it, with phis for the
/// contents of each matrix, and makes it take over the op's result. Values that
/// nothing reads are left out. False after reporting errors.
bool buildValues(llvm::Function &F, const llvm::DominatorTree &Tree,
                 const TracedHandles &Handles, MadeTypes &Types);

} // namespace dxc

#endif
