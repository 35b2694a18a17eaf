// dxopt's command line. Driver/Options/Optimize.td lists its options.
#ifndef DXC_TOOLS_DXOPT_COMMANDLINE_H
#define DXC_TOOLS_DXOPT_COMMANDLINE_H

#include "Driver/OptimizeCommand.h"

namespace dxc {

struct CommandLine : OptimizeCommand {
  enum { Run, Help, Version, ListPasses, DescribePasses } Action = Run;
  std::string Input = "-";
  std::string Output;
  std::string InputPdb, OutputPdb;
  bool PrintText = false;
  bool Info = false;
  bool Json = false;
  std::vector<std::string> Plugins;
  std::vector<std::string> PassFiles;
  /// The text of those that cannot be read twice.
  std::vector<std::string> PipedPasses;

  static llvm::Expected<CommandLine>
  parse(llvm::ArrayRef<const char *> Arguments);

  FileKind getOutputKind(FileKind InputKind) const;
};

void printUsage(llvm::raw_ostream &OS);

} // namespace dxc

#endif
