// Just enough of the text form's structure to rewrite it.
#ifndef DXC_LIB_DXILIO_READ_TOKENS_H
#define DXC_LIB_DXILIO_READ_TOKENS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace dxc::legacy {

struct Token {
  /// A word, a name with its sigil, a string or one mark of punctuation.
  llvm::StringRef Text;
  /// For a bracket the index of its partner, otherwise its own.
  unsigned Partner;
  /// It is the first on its line, outside all brackets but a function's, and
  /// the line does not continue the one before.
  bool StartsStatement;
};

/// \p Name without its sigil and quotes.
inline llvm::StringRef getBareName(llvm::StringRef Name) {
  return Name.drop_front().trim('"');
}

/// The same, with the character in place of each escape such as \2E.
std::string getUnescapedName(llvm::StringRef Name);

struct TokenizedText {
  /// The last one is empty and starts a statement.
  std::vector<Token> Tokens;
  /// The comments that have a line to themselves.
  std::vector<llvm::StringRef> Comments;
};

/// An error if brackets do not match or nest too deeply.
llvm::Expected<TokenizedText> tokenize(llvm::StringRef Text);

/// An error that quotes the line of \p Text with the number \p Line, from 1.
llvm::Error makeLineError(llvm::StringRef Text, size_t Line,
                          const llvm::Twine &What);

} // namespace dxc::legacy

#endif
