#ifndef DXC_LIB_DXILPASSES_LEGALIZE_UNGUARD_H
#define DXC_LIB_DXILPASSES_LEGALIZE_UNGUARD_H

#include "llvm/IR/Module.h"

namespace dxc {

/// Takes the guards off, so that each instruction means what it does in DXIL.
/// From then on only what knows DXIL's rules may fold or move one; see Fold.h
/// and GuardedPasses.h. True if more than the guards changed.
bool unguard(llvm::Function &F);
bool unguard(llvm::Module &M);

} // namespace dxc

#endif
