// The words after a subcommand, sorted by the options of Options.td.
#ifndef DXC_TOOLS_DXSPV_COMMANDLINE_H
#define DXC_TOOLS_DXSPV_COMMANDLINE_H

#include "Driver/Arguments.h"

#include "llvm/Option/OptTable.h"

#include <map>

namespace dxc::spirv_options {

enum ID {
  OPT_INVALID,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

const llvm::opt::OptTable &getTable();

class CommandLine {
public:
  /// An option that is in none of \p Groups is an error.
  static llvm::Expected<CommandLine> parse(llvm::ArrayRef<Word> Words,
                                           llvm::ArrayRef<unsigned> Groups);

  bool has(ID Option) const { return Values.count(Option); }
  /// Those of every time that \p Option is given.
  llvm::ArrayRef<llvm::StringRef> getValues(ID Option) const;
  llvm::StringRef getLastValue(ID Option, llvm::StringRef Default = "") const;
  llvm::Expected<unsigned> getNumber(ID Option, unsigned Default) const;

  /// An error if \p Output would replace the input or a response file.
  llvm::Error checkOutput(llvm::StringRef Output) const;

  /// Empty if there is none.
  llvm::StringRef Input;
  std::vector<std::string> ResponseFiles;

private:
  std::map<unsigned, llvm::SmallVector<llvm::StringRef, 1>> Values;
};

} // namespace dxc::spirv_options

#endif
