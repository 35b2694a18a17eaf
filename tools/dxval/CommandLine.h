// dxval's command line. Options.td lists its options.
#ifndef DXC_TOOLS_DXVAL_COMMANDLINE_H
#define DXC_TOOLS_DXVAL_COMMANDLINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace dxc {

struct CommandLine {
  enum { Validate, Help, Version, Explain, ListRules } Action = Validate;
  std::vector<std::string> Inputs;
  std::string Output;
  std::string RuleId;
  /// Zero is one a core.
  unsigned Threads = 0;
  bool Json = false;
  bool Strict = false;

  static llvm::Expected<CommandLine>
  parse(llvm::ArrayRef<const char *> Arguments);
};

void printUsage(llvm::raw_ostream &OS);

} // namespace dxc

#endif
