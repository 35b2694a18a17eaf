#include "Driver/Tool.h"
#include "Support/Error.h"
#include "Support/System.h"
#include "dxc/DXIL/ShaderModel.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Program.h"

using namespace llvm;

dxc::ToolScope::ToolScope(int &Argc, const char **&Argv) : Init(Argc, Argv) {
  setBugReportMsg("This is a bug in DxilPasses; please report it with the "
                  "input and this output.\n");
  CrashRecoveryContext::Enable();
  os::surviveFileSizeLimit();
}

Expected<int> dxc::runSibling(const char *Self, StringRef Program,
                              ArrayRef<const char *> Arguments,
                              StringRef Purpose) {
  std::string Own =
      sys::fs::getMainExecutable(Self, reinterpret_cast<void *>(&runSibling));
  ErrorOr<std::string> Other =
      sys::findProgramByName(Program, sys::path::parent_path(Own));
  if (!Other)
    return makeError("{0} must be beside {1} for {2}\n"
                     "note: build or install it too",
                     Program, Own, Purpose);
  SmallVector<const char *, 16> Command = {Self};
  append_range(Command, Arguments);
  return os::becomeProgram(*Other, Command);
}

const char *dxc::getVersion() { return DXC_VERSION; }

void dxc::printVersion(raw_ostream &OS, StringRef Program) {
  OS << Program << " " DXC_VERSION " (DxilPasses), LLVM " LLVM_VERSION_STRING
     << ", shader models up to 6." << ShaderModel::NewestMinor << '\n';
}
