// The passes to run, from dxopt's spellings.
#ifndef DXC_LIB_DRIVER_PASSLIST_H
#define DXC_LIB_DRIVER_PASSLIST_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace dxc {

struct PassSpec {
  std::string Name;
  /// NAME or NAME=VALUE each.
  std::vector<std::string> Arguments;
  /// The whole of it in LLVM's pipeline syntax.
  std::string Text;
};

class PassList {
public:
  /// Adds -NAME[,ARGUMENT...], -passes=PIPELINE or -print-module[:BANNER], or
  /// notes -opt-fn-passes or -opt-mod-passes.
  llvm::Error add(llvm::StringRef Argument);

  /// Adds each, or --set and the NAME=VALUE after it.
  llvm::Error addAll(llvm::ArrayRef<llvm::StringRef> Arguments);

  /// Adds one argument a line; # starts a comment.
  llvm::Error addLines(llvm::StringRef Bytes);

  /// As in DXC, those after -opt-fn-passes come first.
  std::vector<PassSpec> get() const;

  static constexpr llvm::StringLiteral PrintModule = "print-module";

private:
  llvm::Error addPipeline(llvm::StringRef Pipeline);

  std::vector<PassSpec> Early, Main;
  bool InEarly = false;
};

} // namespace dxc

#endif
