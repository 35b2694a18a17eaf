// The static dxopt's way to run other passes: start dxopt-llvm.
#include "Driver/Tool.h"
#include "Host.h"

using namespace llvm;

Expected<int> dxc::runWithExtraPasses(CommandLine &Line,
                                      ArrayRef<const char *> Argv) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  SmallVector<const char *, 16> Arguments;
  for (StringRef Text : Line.PipedPasses)
    Arguments.push_back(saveText(Saver, "--piped-passes=" + Text));
  append_range(Arguments, Argv.drop_front());
  return runSibling(Argv[0], "dxopt-llvm", Arguments, "these passes");
}
