// An error or a warning in its parts, for those who want more than its text.
#ifndef DXC_LIB_SUPPORT_DIAGNOSTIC_H
#define DXC_LIB_SUPPORT_DIAGNOSTIC_H

#include "llvm/Support/Error.h"

namespace dxc {

struct Diagnostic {
  /// Its later lines, if any, are notes.
  std::string Message;
  /// Of HLSL. A line without a file is one of an input that is text.
  std::string File;
  unsigned Line = 0, Column = 0;
  std::string Function;
  /// The id of the validator's rule.
  std::string Rule;
  /// What addContext put before it, such as "shade.dxil: ".
  std::string Context;

  /// All of it, as it is printed.
  std::string str() const;
};

llvm::Error toError(Diagnostic Problem);

/// One for each message of \p E. That of makeError has nothing but a Message.
std::vector<Diagnostic> toDiagnostics(llvm::Error E);

} // namespace dxc

#endif
