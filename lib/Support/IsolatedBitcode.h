// LLVM's bitcode reader trusts what records mean, so a damaged file can crash
// it, or keep it busy for ever.
#ifndef DXC_LIB_SUPPORT_ISOLATEDBITCODE_H
#define DXC_LIB_SUPPORT_ISOLATEDBITCODE_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace dxc {

/// Reads bitcode with LLVM's reader, and verifies it.
using BitcodeLoader =
    llvm::function_ref<llvm::Expected<std::unique_ptr<llvm::Module>>(
        llvm::StringRef Bytes, llvm::LLVMContext &Context)>;

/// Has a child process \p Load the \p Bytes and write them again, and then
/// loads what it wrote.
llvm::Expected<std::unique_ptr<llvm::Module>>
loadIsolated(llvm::StringRef Bytes, llvm::LLVMContext &Context,
             BitcodeLoader Load);

} // namespace dxc

#endif
