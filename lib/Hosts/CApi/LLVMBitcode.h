#ifndef DXC_LIB_HOSTS_CAPI_LLVMBITCODE_H
#define DXC_LIB_HOSTS_CAPI_LLVMBITCODE_H

#include "llvm/Support/Error.h"

namespace dxc::capi {

/// LLVM's reader trusts its input, and a damaged file can crash it. So a child
/// process reads and verifies \p Bytes, which are LLVM 22's bitcode, and this
/// returns what it wrote of them. That is safe to read.
llvm::Expected<std::string> rewriteLLVMBitcode(llvm::StringRef Bytes);

} // namespace dxc::capi

#endif
