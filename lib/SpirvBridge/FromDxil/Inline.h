// Vulkan can pass neither handles nor most pointers to a function.
#ifndef DXC_LIB_SPIRVBRIDGE_FROMDXIL_INLINE_H
#define DXC_LIB_SPIRVBRIDGE_FROMDXIL_INLINE_H

#include "llvm/IR/Function.h"
#include "llvm/Support/Error.h"

namespace dxc::vulkan {

/// Leaves \p Entry without calls of defined functions and without unreachable
/// blocks, and the other functions without bodies.
llvm::Error inlineEverything(llvm::Function &Entry);

} // namespace dxc::vulkan

#endif
