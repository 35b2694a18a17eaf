// What the validator refuses, and the legalizer may have found no way to
// replace.
#ifndef DXC_LIB_DXILVALIDATE_LEGALITY_H
#define DXC_LIB_DXILVALIDATE_LEGALITY_H

#include "llvm/IR/Module.h"

namespace dxc {

/// An error that names the first thing which the legalizer had to leave, and
/// for which the validator would refuse \p M.
llvm::Error checkLegal(llvm::Module &M, llvm::StringRef WayOut);

} // namespace dxc

#endif
