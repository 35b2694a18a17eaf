// Modules to and from SPIR-V's binary form.
#ifndef DXC_LIB_SPIRV_CORE_BINARY_H
#define DXC_LIB_SPIRV_CORE_BINARY_H

#include "Spirv/Core/Module.h"

namespace dxc::spirv {

/// Whether \p Bytes start as a module of either byte order does.
bool isBinary(llvm::StringRef Bytes);

/// Copies \p Bytes. The module may be invalid, but each known instruction has
/// the operands that its grammar demands, and each id is defined at most once.
llvm::Expected<Module> readBinary(llvm::StringRef Bytes);

/// In the host's byte order, as SPIRV-Tools and Vulkan take a module.
llvm::Expected<std::vector<uint32_t>> writeWords(const Module &M);

/// In the module's byte order; an unchanged module gives the bytes it had.
llvm::Expected<std::string> writeBinary(const Module &M);

} // namespace dxc::spirv

#endif
