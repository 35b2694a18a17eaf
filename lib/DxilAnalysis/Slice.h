// The code that some instructions depend on.
#ifndef DXC_LIB_DXILANALYSIS_SLICE_H
#define DXC_LIB_DXILANALYSIS_SLICE_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace dxc {

/// \p Roots and all that they are computed from: their operands, what was
/// stored where those are loaded from, and the branches that lead to any of
/// them.
llvm::SetVector<llvm::Instruction *>
findBackwardSlice(llvm::Module &M, llvm::ArrayRef<llvm::Instruction *> Roots);

} // namespace dxc

#endif
