// Errors in the project's one style: what was found, then notes on what to do.
#ifndef DXC_LIB_SUPPORT_ERROR_H
#define DXC_LIB_SUPPORT_ERROR_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace dxc {

/// \p Format is formatv's. A line that starts with "note: " is a note.
template <typename... Ts>
llvm::Error makeError(const char *Format, Ts &&...Values) {
  return llvm::createStringError(
      llvm::formatv(Format, std::forward<Ts>(Values)...).str());
}

/// Puts "Where: " before each message of \p E.
llvm::Error addContext(const llvm::Twine &Where, llvm::Error E);

/// Prints "Prefix: Severity: Message", with the later lines indented.
void printDiagnostic(llvm::raw_ostream &OS, llvm::StringRef Prefix,
                     llvm::StringRef Severity, llvm::StringRef Message);

/// Prints each message of \p E on standard error; returns the exit status.
int reportErrors(llvm::StringRef Program, llvm::Error E);

} // namespace dxc

#endif
