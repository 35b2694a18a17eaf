// Kernels between LLVM IR for spir64 and SPIR-V; docs/spirv-kernels.md
// describes both forms.
#ifndef DXC_LIB_SPIRV_KERNEL_KERNELS_H
#define DXC_LIB_SPIRV_KERNEL_KERNELS_H

#include "Spirv/Core/Module.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <map>

namespace dxc::bridge {

enum class Pointers : uint8_t { Typed, Untyped };

/// Reads and verifies LLVM 22 text or bitcode. \p Bytes end in a zero byte.
llvm::Expected<std::unique_ptr<llvm::Module>>
readLLVM(llvm::MemoryBufferRef Bytes, llvm::LLVMContext &Context);

/// \p Source must pass LLVM's verifier. It is lowered in place.
llvm::Expected<spirv::Module> fromLLVM(llvm::Module &Source, Pointers Kind);

/// The specialization constants that become plain constants.
struct Specialization {
  /// By SpecId: a number, "true" or "false".
  std::map<uint32_t, std::string> Values;
  /// Whether the others take their defaults, rather than stay settable.
  bool TakeDefaults = false;
};

/// Takes a Kernel module or a Vulkan compute module. The result passes LLVM's
/// verifier.
llvm::Expected<std::unique_ptr<llvm::Module>>
toLLVM(const spirv::Module &Source, llvm::LLVMContext &Context,
       const Specialization &Chosen = {});

} // namespace dxc::bridge

#endif
