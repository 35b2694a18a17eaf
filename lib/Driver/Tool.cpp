#include "Driver/Tool.h"
#include "Support/Error.h"
#include "dxc/DXIL/ShaderModel.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Program.h"

#include <csignal>

#ifdef LLVM_ON_UNIX
#include <unistd.h>
#endif

using namespace llvm;

dxc::ToolScope::ToolScope(int &Argc, const char **&Argv) : Init(Argc, Argv) {
  setBugReportMsg("This is a bug in DxilPasses; please report it with the "
                  "input and this output.\n");
  CrashRecoveryContext::Enable();
#ifdef SIGXFSZ
  std::signal(SIGXFSZ, SIG_IGN);
#endif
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
#ifdef LLVM_ON_UNIX
  // A child would outlive a kill of this process, and go on writing outputs.
  Command.push_back(nullptr);
  ::execv(Other->c_str(), const_cast<char **>(Command.data()));
  return makeError("cannot run {0}: {1}", *Other, errnoAsErrorCode().message());
#else
  std::string Problem;
  int Status = sys::ExecuteAndWait(
      *Other, SmallVector<StringRef>(Command.begin(), Command.end()),
      std::nullopt, {}, 0, 0, &Problem);
  if (Status < 0)
    return makeError("{0} failed: {1}", *Other, Problem);
  return Status;
#endif
}

const char *dxc::getVersion() { return DXC_VERSION; }

void dxc::printVersion(raw_ostream &OS, StringRef Program) {
  OS << Program << " " DXC_VERSION " (DxilPasses), LLVM " LLVM_VERSION_STRING
     << ", shader models up to 6." << ShaderModel::NewestMinor << '\n';
}
