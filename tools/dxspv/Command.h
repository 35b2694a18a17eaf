// What the subcommands of dxspv share. Each is a file that defines its options
// and one static Command.
#ifndef DXC_TOOLS_DXSPV_COMMAND_H
#define DXC_TOOLS_DXSPV_COMMAND_H

#include "Spirv/Core/Module.h"

#include "llvm/Support/CommandLine.h"

namespace dxc {

class Command : public llvm::cl::SubCommand {
public:
  Command(llvm::StringRef Name, llvm::StringRef Summary, llvm::Error (*Run)())
      : SubCommand(Name, Summary), Run(Run) {}

  llvm::Error (*const Run)();
};

/// The options of a subcommand that writes SPIR-V: -o, -S and --raw-id.
class SpirvOutput {
public:
  explicit SpirvOutput(Command &Owner);
  /// An error if the output would replace \p Input.
  llvm::Error check(llvm::StringRef Input) const;
  llvm::Error write(const spirv::Module &M) const;

private:
  llvm::cl::opt<std::string> Path;
  llvm::cl::opt<bool> Assembly;
  llvm::cl::opt<bool> RawIds;
};

/// Notes the response files among \p Arguments, and those that they name.
void noteResponseFiles(llvm::ArrayRef<const char *> Arguments);

/// An error if \p Output would replace one of \p Inputs or a response file.
llvm::Error checkOutput(llvm::StringRef Output,
                        llvm::ArrayRef<llvm::StringRef> Inputs);

/// Reads a SPIR-V file, binary or assembly; errors name the file.
llvm::Expected<spirv::Module> readSpirvFile(llvm::StringRef Path,
                                            llvm::StringRef TargetEnv = "");

} // namespace dxc

#endif
