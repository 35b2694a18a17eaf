#include "Host.h"
#include "Hosts/PassBuilder/AllPasses.h"

using namespace llvm;

Expected<int> dxc::runWithExtraPasses(CommandLine &Line,
                                      ArrayRef<const char *>) {
  Expected<std::unique_ptr<ExtraPasses>> All = loadAllPasses(Line.Plugins);
  if (!All)
    return All.takeError();
  Line.Passes.Extra = All->get();
  if (Error E = runJob(Line))
    return std::move(E);
  return 0;
}
