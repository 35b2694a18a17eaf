// Kernels between LLVM IR for spir64 and SPIR-V; docs/spirv-kernels.md
// describes both forms.
#ifndef DXC_LIB_SPIRVBRIDGE_KERNELS_H
#define DXC_LIB_SPIRVBRIDGE_KERNELS_H

#include "Spirv/Module.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace dxc::bridge {

enum class Pointers : uint8_t { Typed, Untyped };

/// Reads and verifies LLVM 22 text or bitcode. \p Bytes end in a zero byte.
llvm::Expected<std::unique_ptr<llvm::Module>>
readLLVM(llvm::MemoryBufferRef Bytes, llvm::LLVMContext &Context);

/// \p Source must pass LLVM's verifier. It is lowered in place.
llvm::Expected<spirv::Module> fromLLVM(llvm::Module &Source, Pointers Kind);

/// Takes a Kernel module or a Vulkan compute module. The result passes LLVM's
/// verifier.
llvm::Expected<std::unique_ptr<llvm::Module>>
toLLVM(const spirv::Module &Source, llvm::LLVMContext &Context);

} // namespace dxc::bridge

#endif
