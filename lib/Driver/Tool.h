// What every program does around its job.
#ifndef DXC_LIB_DRIVER_TOOL_H
#define DXC_LIB_DRIVER_TOOL_H

#include "llvm/Support/Error.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/raw_ostream.h"

namespace dxc {

/// Makes the arguments UTF-8 on Windows, lets CrashRecoveryContext recover, and
/// makes a write past the limit on file sizes an error like any other.
class ToolScope {
public:
  ToolScope(int &Argc, const char **&Argv);

private:
  llvm::InitLLVM Init;
};

/// Becomes \p Program, which lies beside this one, or where that cannot be
/// done, runs it and returns its exit status.
/// \p Self is argv[0], and \p Purpose says in an error what needs it.
llvm::Expected<int> runSibling(const char *Self, llvm::StringRef Program,
                               llvm::ArrayRef<const char *> Arguments,
                               llvm::StringRef Purpose);

/// Such as "1.2.3".
const char *getVersion();

/// Our version, LLVM's, and the newest shader model.
void printVersion(llvm::raw_ostream &OS, llvm::StringRef Program);

} // namespace dxc

#endif
