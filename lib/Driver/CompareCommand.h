// How to compare, from the options in Options/Compare.td.
#ifndef DXC_LIB_DRIVER_COMPARECOMMAND_H
#define DXC_LIB_DRIVER_COMPARECOMMAND_H

#include "Driver/Compare.h"
#include "Driver/Options/Parser.h"

namespace dxc {

struct CompareCommand {
  compare::Options How;
  std::vector<std::string> Settings;

  /// \p ForProgram gets the files, and the options that say what to print;
  /// without it they are errors.
  static llvm::Expected<CompareCommand>
  parse(llvm::ArrayRef<Word> Words, OptionHandler ForProgram = nullptr);

  llvm::Expected<compare::Report> run(const ComparedShaders &A,
                                      const ComparedShaders &B) const;
};

} // namespace dxc

#endif
