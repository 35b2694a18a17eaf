// Which passes to run and how to write the result, from the options in
// Options/Optimize.td.
#ifndef DXC_LIB_DRIVER_OPTIMIZECOMMAND_H
#define DXC_LIB_DRIVER_OPTIMIZECOMMAND_H

#include "Driver/Optimize.h"

namespace dxc {

struct OptimizeCommand {
  PipelineOptions Passes;
  WriteOptions Writing;
  /// --emit=llvm gives LLVMText.
  std::optional<FileKind> Emit;

  /// An option that names a file is an error.
  static llvm::Expected<OptimizeCommand> parse(llvm::ArrayRef<Word> Words);

  /// The steps of that, for a program with more options. Passes go to \p List.
  llvm::Error apply(const llvm::opt::Arg &A, const Word &Typed, PassList &List);
  llvm::Error finish(PassList &List);
};

} // namespace dxc

#endif
