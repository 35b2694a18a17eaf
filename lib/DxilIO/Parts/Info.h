// The report of dxopt --info.
#ifndef DXC_LIB_DXILIO_PARTS_INFO_H
#define DXC_LIB_DXILIO_PARTS_INFO_H

#include "llvm/IR/Module.h"

namespace dxc {

/// Prints the parts of \p FileBytes, if they are a container, and the stage,
/// resources, matrix types and op counts of \p M.
llvm::Error printInfo(llvm::StringRef FileBytes, const llvm::Module &M,
                      bool Json, llvm::raw_ostream &OS);

} // namespace dxc

#endif
