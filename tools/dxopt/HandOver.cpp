// The static dxopt's way to run other passes: start dxopt-llvm.
#include "Driver/Tool.h"
#include "Host.h"

using namespace llvm;

Expected<int> dxc::runWithExtraPasses(CommandLine &,
                                      ArrayRef<const char *> Argv) {
  return runSibling(Argv[0], "dxopt-llvm",
                    SmallVector<StringRef>(Argv.drop_front()), "these passes");
}
