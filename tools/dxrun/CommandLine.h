// What the arguments of dxrun ask for.
#ifndef DXC_TOOLS_DXRUN_COMMANDLINE_H
#define DXC_TOOLS_DXRUN_COMMANDLINE_H

#include "Driver/Arguments.h"
#include "DxilRun/Dispatch/Dispatch.h"
#include "DxilRun/Dispatch/Flags.h"

namespace dxc {

struct CommandLine {
  enum { Run, Help, Version } Action = Run;
  /// The shader, and then any libraries.
  std::vector<llvm::StringRef> Shaders;
  run::BindingFlags Bindings;
  run::DispatchOptions How;

  /// The result points into \p Words.
  static llvm::Expected<CommandLine> parse(llvm::ArrayRef<Word> Words);
};

void printUsage(llvm::raw_ostream &OS);

} // namespace dxc

#endif
