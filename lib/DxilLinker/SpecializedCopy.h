#ifndef DXC_LIB_DXILLINKER_SPECIALIZEDCOPY_H
#define DXC_LIB_DXILLINKER_SPECIALIZEDCOPY_H

#include "DxilPasses/Optimize/Specialize.h"

namespace dxc {

/// A copy of \p M with constants for what it reads of \p Fixed. Most of the
/// code that they switch off is never copied. \p Handles is for \p M.
std::unique_ptr<llvm::Module> copySpecialized(llvm::Module &M,
                                              const HandleTracer &Handles,
                                              const FixedBuffers &Fixed);

} // namespace dxc

#endif
