// What every program does around its job.
#ifndef DXC_LIB_SUPPORT_TOOL_H
#define DXC_LIB_SUPPORT_TOOL_H

#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/raw_ostream.h"

namespace dxc {

/// Makes the arguments UTF-8 on Windows, and lets CrashRecoveryContext recover.
class ToolScope {
public:
  ToolScope(int &Argc, const char **&Argv);

private:
  llvm::InitLLVM Init;
};

/// Such as "1.2.3".
const char *getVersion();

/// Our version, LLVM's, and the newest shader model.
void printVersion(llvm::raw_ostream &OS, llvm::StringRef Program);

} // namespace dxc

#endif
