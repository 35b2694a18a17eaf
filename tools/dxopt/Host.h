// dxopt is two programs. The one that users call links a few of LLVM's passes
// statically and starts fast. For any other pass, or for a plugin, it hands
// over to dxopt-llvm, which links the shared LLVM.
#ifndef DXC_TOOLS_DXOPT_HOST_H
#define DXC_TOOLS_DXOPT_HOST_H

#include "CommandLine.h"

namespace dxc {

/// Runs the job with all of LLVM's passes, and returns the exit status.
llvm::Expected<int> runWithExtraPasses(CommandLine &Line,
                                       llvm::ArrayRef<const char *> Argv);

llvm::Error runJob(const CommandLine &Line);

} // namespace dxc

#endif
