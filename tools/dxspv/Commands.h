// The subcommands of dxspv, a file for each, and the files that they share.
#ifndef DXC_TOOLS_DXSPV_COMMANDS_H
#define DXC_TOOLS_DXSPV_COMMANDS_H

#include "CommandLine.h"
#include "Spirv/Core/Module.h"

namespace dxc {

using spirv_options::CommandLine;

llvm::Error runOpt(const CommandLine &Line);
llvm::Error runFromDxil(const CommandLine &Line);
llvm::Error runFromLLVM(const CommandLine &Line);
llvm::Error runToLLVM(const CommandLine &Line);
llvm::Error runOnVulkan(const CommandLine &Line);

/// Reads binary or assembly; errors name the file.
llvm::Expected<spirv::Module> readSpirvFile(llvm::StringRef Path,
                                            llvm::StringRef TargetEnv = "");

/// As -o, -S and --raw-id say.
llvm::Error writeSpirvFile(const spirv::Module &M, const CommandLine &Line);

} // namespace dxc

#endif
