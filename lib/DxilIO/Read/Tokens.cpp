#include "DxilIO/Read/Tokens.h"
#include "DxilIO/Read/Limits.h"
#include "Support/Diagnostic.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legacy;

Error legacy::makeLineError(StringRef Text, size_t Line, const Twine &What) {
  for (size_t Skipped = 1; Skipped < Line; ++Skipped)
    Text = Text.split('\n').second;
  constexpr size_t MostQuoted = 200;
  StringRef Quoted = Text.split('\n').first.trim().take_front(MostQuoted);
  Diagnostic Problem{(What + "\nnote: " +
                      (Quoted.empty() ? "the text may be cut off" : Quoted))
                         .str()};
  Problem.Line = Line;
  return toError(std::move(Problem));
}

static bool isWordCharacter(char C) {
  return isAlnum(C) || StringRef("_.$-+\\").contains(C);
}

/// The length of the token that \p Rest starts with; npos if it has no end.
static size_t measureToken(StringRef Rest) {
  size_t Start = StringRef("%@!#$").contains(Rest[0]);
  if (Rest.substr(Start).starts_with("\"")) {
    size_t End = Rest.find('"', Start + 1);
    return End == StringRef::npos ? End : End + 1;
  }
  return std::max<size_t>(
      1, Start + Rest.substr(Start).take_while(isWordCharacter).size());
}

/// Whether a line break before \p Next only wraps a statement.
static bool continuesStatement(ArrayRef<Token> Before, StringRef Next) {
  return !Before.empty() &&
         (is_contained({"=", ",", "type"}, Before.back().Text) ||
          is_contained({"=", ","}, Next));
}

Expected<TokenizedText> legacy::tokenize(StringRef Text) {
  static constexpr StringLiteral Openers = "([{<", Closers = ")]}>";
  TokenizedText Result;
  std::vector<Token> &Tokens = Result.Tokens;
  auto FailAt = [&](const char *Where, const Twine &What) {
    return makeLineError(
        Text, Text.take_front(Where - Text.data()).count('\n') + 1, What);
  };

  SmallVector<unsigned, 16> Open;
  bool StartsLine = true, InDefinition = false;
  unsigned Stars = 0;
  for (StringRef Rest = Text; !Rest.empty();) {
    if (isSpace(Rest[0])) {
      StartsLine |= Rest[0] == '\n';
      Rest = Rest.drop_front();
      continue;
    }
    size_t Length = Rest[0] == ';' ? std::min(Rest.find('\n'), Rest.size())
                                   : measureToken(Rest);
    if (Length == StringRef::npos)
      return FailAt(Rest.data(), "a string has no end");
    StringRef Spelling = Rest.take_front(Length);
    Rest = Rest.drop_front(Length);
    if (Spelling[0] == ';') {
      if (StartsLine)
        Result.Comments.push_back(Spelling);
      continue;
    }

    if (!isPrint(Spelling[0]))
      return FailAt(Spelling.data(), "byte 0x" +
                                         utohexstr(uint8_t(Spelling[0])) +
                                         " is outside a string; it may start a "
                                         "no-break space or a colour code");
    unsigned Index = Tokens.size();
    bool InBody =
        InDefinition && Open.size() == 1 && Tokens[Open[0]].Text == "{";
    Tokens.push_back({Spelling, Index,
                      std::exchange(StartsLine, false) &&
                          (Open.empty() || InBody) &&
                          !continuesStatement(Tokens, Spelling)});
    if (Open.empty() && Tokens.back().StartsStatement && Spelling != "{")
      InDefinition = Spelling == "define";
    Stars = Spelling == "*" ? Stars + 1 : 0;
    if (Openers.contains(Spelling[0])) {
      Open.push_back(Index);
    } else if (size_t Kind = Closers.find(Spelling[0]);
               Kind != StringRef::npos) {
      if (Open.empty() || Tokens[Open.back()].Text[0] != Openers[Kind])
        return FailAt(Spelling.data(), "'" + Spelling + "' closes nothing");
      Tokens[Index].Partner = Open.back();
      Tokens[Open.pop_back_val()].Partner = Index;
    }
    if (Open.size() + Stars > MaxNesting)
      return FailAt(Spelling.data(),
                    "nesting is deeper than " + Twine(MaxNesting));
  }
  if (!Open.empty())
    return FailAt(Tokens[Open.back()].Text.data(),
                  "'" + Tokens[Open.back()].Text +
                      "' is never closed; the text may be cut off");
  Tokens.push_back({Text.take_back(0), unsigned(Tokens.size()), true});
  return Result;
}

std::string legacy::getUnescapedName(StringRef Name) {
  std::string Plain;
  for (StringRef Rest = getBareName(Name); !Rest.empty();) {
    uint8_t Code = 0;
    bool IsEscape = Rest.size() > 2 && Rest[0] == '\\' &&
                    tryGetHexFromNibbles(Rest[1], Rest[2], Code);
    Plain += IsEscape ? char(Code) : Rest[0];
    Rest = Rest.drop_front(IsEscape ? 3 : 1);
  }
  return Plain;
}
