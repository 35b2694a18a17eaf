#include "Command.h"
#include "Driver/Tool.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;

int main(int Argc, const char **Argv) {
  ToolScope Scope(Argc, Argv);
  // LLVM's libraries register options of their own, all at the top level.
  cl::HideUnrelatedOptions(ArrayRef<const cl::OptionCategory *>());
  cl::SetVersionPrinter([](raw_ostream &OS) { printVersion(OS, "dxspv"); });
  if (!cl::ParseCommandLineOptions(
          Argc, Argv, "Transforms, translates and runs SPIR-V\n", &errs()))
    return 1;
  noteResponseFiles(ArrayRef(Argv, Argc));
  for (cl::SubCommand *Sub : cl::getRegisteredSubcommands())
    if (*Sub && !Sub->getName().empty())
      return reportErrors("dxspv", static_cast<Command *>(Sub)->Run());
  return reportErrors(
      "dxspv", makeError("no subcommand\nnote: dxspv --help lists them"));
}
