// Removing code without effect.
#ifndef DXC_LIB_DXILPASSES_OPTIMIZE_DEADCODE_H
#define DXC_LIB_DXILPASSES_OPTIMIZE_DEADCODE_H

#include "llvm/IR/Function.h"

namespace dxc {

enum class Dead : uint8_t {
  /// Also those that only feed each other.
  Values,
  /// And unused wave ops, and local variables that nothing reads.
  ValuesAndWrites,
};

/// True if it erased anything.
bool eraseDeadCode(llvm::Function &F, Dead Which = Dead::Values);

} // namespace dxc

#endif
