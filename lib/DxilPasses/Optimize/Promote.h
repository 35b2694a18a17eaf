// Local variables become values.
#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_PROMOTE_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_PROMOTE_H

#include "llvm/IR/Instructions.h"

namespace dxc {

/// Whether \p Local is no aggregate, and is only loaded and stored as it is.
bool isPlainScalar(const llvm::AllocaInst &Local);

enum class Promoted : uint8_t {
  Scalars,
  /// Also the arrays whose elements are all reached by constant indices.
  ScalarsAndArrays
};

/// Does what mem2reg does, but in a time that follows the size of the result,
/// and not the number of variables times that of blocks. The blocks stay as
/// they are. False if there was nothing to do.
bool promoteVariables(llvm::Function &F, Promoted Which);

} // namespace dxc

#endif
