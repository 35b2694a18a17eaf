// LLVM's tokenizers cannot fail: they close an open quote at the end of the
// text, and drop the backslash of a Windows path. Either makes a link that
// succeeds and is not the one that was asked for.
#include "Driver/Arguments.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace dxc;

WordList dxc::toWords(ArrayRef<const char *> Arguments) {
  WordList Words;
  for (const char *Argument : Arguments)
    Words.push_back({Argument});
  return Words;
}

Error dxc::addPlace(StringRef Where, Error E) {
  return Where.empty() ? std::move(E) : addContext(Where, std::move(E));
}

/// Whether the backslash that \p Text starts with stands for itself.
static bool isLiteralBackslash(StringRef Text) {
  // A mangled name starts so, in -exports.
  return sys::path::is_separator('\\') || Text.starts_with("\\01?");
}

/// Whether a backslash before \p Text can only be meant as an escape.
static bool isEscapable(StringRef Text) {
  // As in -Fd symbols\ -Zi.
  if (Text.starts_with(" ") && Text.ltrim().starts_with("-"))
    return false;
  return !Text.empty() && StringRef("\\\"' ").contains(Text.front());
}

/// What a word processor or a web page puts for a space or a quote.
static bool startsWithLookalike(StringRef Text) {
  return Text.starts_with("\u00A0") || Text.starts_with("\u2018") ||
         Text.starts_with("\u201C") || Text.starts_with("\u201E");
}

/// Takes the first word off \p Line.
static Expected<std::string> takeWord(StringRef &Line) {
  StringRef Typed = Line.take_until(isSpace);
  std::string Text;
  char Quote = 0;
  for (; !Line.empty() && (Quote || !isSpace(Line[0])); Line = Line.substr(1)) {
    char C = Line[0];
    if (C == '\\' && !isLiteralBackslash(Line)) {
      Line = Line.substr(1);
      if (!isEscapable(Line))
        return makeError("the backslash in {0} escapes nothing\nnote: separate "
                         "folders with /, write \\\\ for a backslash in a "
                         "name, and do not continue a line with it",
                         Typed);
      Text += Line[0];
    } else if (Quote && C == Quote) {
      Quote = 0;
    } else if (!Quote && (C == '"' || C == '\'')) {
      // Two apostrophes on one line would pass for a pair of quotes.
      char Last = Typed.data() == Line.data() ? ' ' : Line.data()[-1];
      if (C == '\'' && (isAlnum(Last) || !isASCII(Last)))
        return makeError("the apostrophe in {0} would open a quote\n"
                         "note: put the whole name in double quotes",
                         Typed);
      Quote = C;
    } else if (!Quote && startsWithLookalike(Line)) {
      return makeError("{0} has a curly quote or a no-break space\nnote: type "
                       "a plain one, or put the whole name in double quotes",
                       Typed);
    } else {
      Text += C;
    }
  }
  if (Quote)
    return makeError("the quote in {0} is not closed\nnote: close it on the "
                     "same line, or write \\{1} for one in a name",
                     Typed, Quote);
  return Text;
}

Expected<WordList> dxc::splitWords(StringRef Line, StringSaver &Saver) {
  WordList Words;
  for (Line = Line.trim(); !Line.empty(); Line = Line.ltrim()) {
    // A name may start with # too.
    if (Words.empty() ? Line[0] == '#' : Line.take_until(isSpace) == "#")
      break;
    Expected<std::string> Text = takeWord(Line);
    if (!Text)
      return Text.takeError();
    Words.push_back({saveText(Saver, *Text)});
  }
  return Words;
}

namespace {
class Expander {
public:
  Expander(StringSaver &Saver, std::vector<std::string> &Files)
      : Saver(Saver), Files(Files) {}

  Error add(ArrayRef<Word> Words);

  WordList Result;

private:
  Expected<std::string> read(StringRef Path);
  Error addFile(const Word &Reference);

  StringSaver &Saver;
  std::vector<std::string> &Files;
  /// The files that are being expanded, the outermost first.
  SmallVector<StringRef, 4> Open;
  size_t Bytes = 0;
};
} // namespace

Expected<std::string> Expander::read(StringRef Path) {
  constexpr size_t MaxDepth = 64;
  if (is_contained(Open, Path) || Open.size() == MaxDepth)
    return makeError("{0}: the response file names itself, or they nest more "
                     "than {1} deep",
                     Path, MaxDepth);
  Expected<std::unique_ptr<MemoryBuffer>> File = readFile(Path);
  if (!File)
    return File.takeError();
  // Files that name each other twice would expand almost without bound.
  Bytes += (*File)->getBufferSize();
  if (Bytes > MaxCommandBytes)
    return makeError("{0}: the response files have more than {1} bytes\n"
                     "note: for many links, use --batch",
                     Open.empty() ? Path : Open.front(), MaxCommandBytes);
  Expected<std::string> Text = decodeText((*File)->getBuffer());
  if (!Text)
    return addContext(Path, Text.takeError());
  return Text;
}

Error Expander::addFile(const Word &Reference) {
  StringRef Path = Reference.Text + 1;
  if (!is_contained(Files, Path))
    Files.push_back(Path.str());
  Expected<std::string> Text = read(Path);
  if (!Text)
    return addPlace(Reference.Where, Text.takeError());

  Open.push_back(Path);
  size_t Number = 0;
  for (StringRef Line : split(*Text, '\n')) {
    ++Number;
    Expected<WordList> Words = splitWords(Line, Saver);
    if (Words && Words->empty())
      continue;
    const char *Where = saveText(Saver, Path + ":" + Twine(Number));
    if (!Words)
      return addContext(Where, Words.takeError());
    for (Word &W : *Words)
      W.Where = Where;
    if (Error E = add(*Words))
      return E;
  }
  Open.pop_back();
  return Error::success();
}

Error Expander::add(ArrayRef<Word> Words) {
  for (const Word &W : Words) {
    if (W.Text[0] != '@')
      Result.push_back(W);
    else if (Error E = addFile(W))
      return E;
  }
  return Error::success();
}

Expected<WordList> dxc::expandResponseFiles(ArrayRef<Word> Words,
                                            StringSaver &Saver,
                                            std::vector<std::string> &Files) {
  Expander Expanded(Saver, Files);
  if (Error E = Expanded.add(Words))
    return E;
  return std::move(Expanded.Result);
}
