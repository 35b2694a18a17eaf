// Splitting text into the words of a command line.
#ifndef DXC_LIB_DRIVER_ARGUMENTS_H
#define DXC_LIB_DRIVER_ARGUMENTS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/StringSaver.h"

namespace dxc {

/// For one command line, with all of its response files.
constexpr size_t MaxCommandBytes = 1 << 20;

using WordList = llvm::SmallVector<const char *, 16>;

/// Splits \p Line as the host's shell would.
WordList splitWords(llvm::StringRef Line, llvm::StringSaver &Saver);

/// \p Arguments with the content of each @FILE in its place.
llvm::Expected<std::vector<llvm::StringRef>>
expandResponseFiles(WordList Arguments, llvm::StringSaver &Saver);

} // namespace dxc

#endif
