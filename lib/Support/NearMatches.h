// "Did you mean" for a name that was not found.
#ifndef DXC_LIB_SUPPORT_NEARMATCHES_H
#define DXC_LIB_SUPPORT_NEARMATCHES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace dxc {

/// Up to \p Count of \p Candidates, the nearest to \p Name first.
llvm::SmallVector<llvm::StringRef, 4>
findNearest(llvm::StringRef Name, llvm::ArrayRef<llvm::StringRef> Candidates,
            size_t Count = 3);

} // namespace dxc

#endif
