// dxopt's command line. DXC's takes any pass as an option, which neither
// cl::opt nor an option table can say.
#ifndef DXC_TOOLS_DXOPT_COMMANDLINE_H
#define DXC_TOOLS_DXOPT_COMMANDLINE_H

#include "Driver/Pipeline.h"
#include "dxc/DxilIO/Shader.h"

namespace dxc {

struct CommandLine {
  enum { Run, Help, Version, ListPasses, DescribePasses } Action = Run;
  std::string Input = "-";
  std::string Output;
  std::string InputPdb, OutputPdb;
  /// Empty, or container, bitcode, text or llvm.
  std::string Emit;
  bool PrintText = false;
  bool Reencode = false;
  std::string Model;
  bool Strict = false;
  bool Info = false;
  bool Json = false;
  std::vector<std::string> Plugins;
  PipelineOptions Passes;

  static llvm::Expected<CommandLine>
  parse(llvm::ArrayRef<const char *> Arguments);

  FileKind getOutputKind(FileKind InputKind) const;
};

extern const char *const Usage;

} // namespace dxc

#endif
