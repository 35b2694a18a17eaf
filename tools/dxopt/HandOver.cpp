// The static dxopt's way to run other passes: start dxopt-llvm.
#include "Host.h"
#include "Support/Error.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

Expected<int> dxc::runWithExtraPasses(CommandLine &,
                                      ArrayRef<const char *> Argv) {
  std::string Self = sys::fs::getMainExecutable(
      Argv[0], reinterpret_cast<void *>(&runWithExtraPasses));
  ErrorOr<std::string> Other =
      sys::findProgramByName("dxopt-llvm", sys::path::parent_path(Self));
  if (!Other)
    return makeError("these passes need dxopt-llvm, which is not beside {0}\n"
                     "note: build or install it too",
                     Self);
  std::string Problem;
  int Status = sys::ExecuteAndWait(*Other, SmallVector<StringRef>(Argv),
                                   std::nullopt, {}, 0, 0, &Problem);
  if (Status < 0)
    return makeError("{0} failed: {1}", *Other, Problem);
  return Status;
}
