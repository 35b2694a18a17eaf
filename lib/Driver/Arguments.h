// Splitting text into the words of a command line. See docs/bad-input.md.
#ifndef DXC_LIB_DRIVER_ARGUMENTS_H
#define DXC_LIB_DRIVER_ARGUMENTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/StringSaver.h"

namespace dxc {

/// For one command line, with all of its response files.
constexpr size_t MaxCommandBytes = 1 << 20;

struct Word {
  const char *Text;
  /// FILE:LINE, if it is from a response file or a pass file.
  const char *Where = "";
};

using WordList = llvm::SmallVector<Word, 16>;

/// A copy of \p Text that ends in a null byte.
inline const char *saveText(llvm::StringSaver &Saver, const llvm::Twine &Text) {
  return Saver.save(Text).data();
}

/// The result points into \p Arguments.
WordList toWords(llvm::ArrayRef<const char *> Arguments);

/// Puts \p Where, unless it is empty, before each message of \p E.
llvm::Error addPlace(llvm::StringRef Where, llvm::Error E);

/// Splits \p Line at spaces, up to a comment. Quotes and backslashes that could
/// be meant in two ways are an error.
llvm::Expected<WordList> splitWords(llvm::StringRef Line,
                                    llvm::StringSaver &Saver);

/// \p Words with the content of each @FILE in its place. Adds the names of
/// those files to \p Files, even on an error.
llvm::Expected<WordList> expandResponseFiles(llvm::ArrayRef<Word> Words,
                                             llvm::StringSaver &Saver,
                                             std::vector<std::string> &Files);

} // namespace dxc

#endif
