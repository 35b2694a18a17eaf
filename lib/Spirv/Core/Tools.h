// What SPIRV-Tools does for us: assembling, disassembling and validating.
#ifndef DXC_LIB_SPIRV_CORE_TOOLS_H
#define DXC_LIB_SPIRV_CORE_TOOLS_H

#include "Spirv/Core/Module.h"

namespace dxc::spirv {

// TargetEnv is a name that spirv-val's --target-env takes, such as "vulkan1.3".

/// Reads a binary of either byte order, or assembly, whose numeric ids are
/// kept. Assembly gets the version of \p TargetEnv, else that of its
/// "; Version:" comment, else 1.6. A binary newer than \p TargetEnv is refused.
llvm::Expected<Module> readModule(llvm::StringRef Bytes,
                                  llvm::StringRef TargetEnv = "");

/// With \p RawIds false, ids are named after their OpName or their type.
llvm::Expected<std::string> disassemble(const Module &M, bool RawIds = false);

/// Without \p TargetEnv, only the universal rules apply.
llvm::Error validate(const Module &M, llvm::StringRef TargetEnv = "");

} // namespace dxc::spirv

#endif
