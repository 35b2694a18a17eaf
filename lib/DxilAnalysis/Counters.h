// !dx.counters: the statistics that reflection reports.
#ifndef DXC_LIB_DXILANALYSIS_COUNTERS_H
#define DXC_LIB_DXILANALYSIS_COUNTERS_H

#include "llvm/IR/Module.h"

namespace dxc {

constexpr llvm::StringLiteral CountersMetadata = "dx.counters";

/// Counts the code of \p M; null if there is none. Only the writer knows how
/// many \p Instructions there are, as it adds pointer casts.
llvm::MDNode *makeCountersNode(const llvm::Module &M, size_t Instructions);

} // namespace dxc

#endif
