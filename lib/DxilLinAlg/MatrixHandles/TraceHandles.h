// Finding the one matrix behind each handle of a function.
#ifndef DXC_LIB_DXILLINALG_MATRIXHANDLES_TRACEHANDLES_H
#define DXC_LIB_DXILLINALG_MATRIXHANDLES_TRACEHANDLES_H

#include "DXIL/LinAlg.h"

#include "llvm/IR/Dominators.h"

namespace dxc {

struct TracedMatrix {
  llvm::CallInst *Creation;
  /// The first call that gives the type. Null only if no op uses the matrix.
  llvm::CallInst *Annotation = nullptr;
  MatrixType Type;
};

struct TracedHandles {
  std::vector<TracedMatrix> Matrices;
  /// The position in Matrices for each handle that an op uses.
  llvm::DenseMap<const llvm::Value *, unsigned> Positions;
};

/// Nothing, after reporting each, if there are errors. Handles in memory are
/// not followed. \p F has no unreachable block.
std::optional<TracedHandles> traceHandles(llvm::Function &F,
                                          const llvm::DominatorTree &Tree);

/// Today's type for a number of the handle form; Invalid if LinAlg has none.
ComponentType upgradeComponent(const llvm::Value *Number);

} // namespace dxc

#endif
