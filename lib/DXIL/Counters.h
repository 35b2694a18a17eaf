// !dx.counters: the statistics that reflection reports.
#ifndef DXC_LIB_DXIL_COUNTERS_H
#define DXC_LIB_DXIL_COUNTERS_H

#include "llvm/IR/Module.h"

namespace dxc {

constexpr llvm::StringLiteral CountersMetadata = "dx.counters";

/// Counts the code of \p M; null if there is none.
llvm::MDNode *makeCountersNode(const llvm::Module &M);

} // namespace dxc

#endif
