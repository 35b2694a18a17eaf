// The passes to run, from dxopt's spellings.
#ifndef DXC_LIB_DRIVER_PASSLIST_H
#define DXC_LIB_DRIVER_PASSLIST_H

#include "Driver/Options/Parser.h"

#include <vector>

namespace dxc {

struct PassSpec {
  std::string Name;
  /// NAME or NAME=VALUE each.
  std::vector<std::string> Arguments;
  /// The whole of it in LLVM's pipeline syntax.
  std::string Text;
  /// FILE:LINE, if it is from a pass file.
  std::string Where;
};

class PassList {
public:
  /// Adds a pass, or an option of optimize_options that chooses passes. Any
  /// other option is an error.
  llvm::Error add(const llvm::opt::Arg &A, const Word &Typed);

  /// The same for one word, such as -NAME[,ARGUMENT...] or -passes=PIPELINE.
  llvm::Error add(llvm::StringRef Argument);

  /// Adds those in \p Text, the content of the pass file \p Path.
  llvm::Error addLines(llvm::StringRef Text, llvm::StringRef Path);

  /// Hands --strict and --shader-model to the passes that take them.
  llvm::Error finish();

  /// As in DXC, those after -opt-fn-passes come first.
  std::vector<PassSpec> get() const;

  /// The passes of a whole command line that has nothing else.
  static llvm::Expected<std::vector<PassSpec>>
  parse(llvm::ArrayRef<Word> Words);

  static constexpr llvm::StringLiteral PrintModule = "print-module";

private:
  llvm::Error addAll(llvm::ArrayRef<Word> Words);
  llvm::Error addPipeline(llvm::StringRef Pipeline, llvm::StringRef Where);
  void addPass(llvm::StringRef NameAndArguments, llvm::StringRef Where);
  llvm::Error passOn(llvm::StringRef Flag, const std::string &Argument,
                     llvm::ArrayRef<llvm::StringRef> Takers);
  std::vector<PassSpec> &getCurrent() { return InEarly ? Early : Main; }

  std::vector<PassSpec> Early, Main;
  bool InEarly = false;
  bool Strict = false;
  std::string Model;
};

} // namespace dxc

#endif
