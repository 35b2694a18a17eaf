// dxopt's command line. Driver/Options/Optimize.td lists its options.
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
  bool SkipValidation = false;
  bool Info = false;
  bool Json = false;
  std::vector<std::string> Plugins;
  PipelineOptions Passes;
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
