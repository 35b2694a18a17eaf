// The limits of IR text. They are checked on the tokens of LLVM's own lexer, so
// that no spelling hides a name or a bracket.
#include "Support/Diagnostic.h"
#include "Support/Error.h"
#include "Support/LLVMInput.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/AsmParser/LLLexer.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Type.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace dxc;

constexpr size_t MaxDigits = 1024;

namespace {
/// A named type or a numbered metadata node.
struct Definition {
  SMLoc At;
  bool IsType = false;
  /// Each with the levels of nesting that it adds.
  SmallVector<std::pair<Definition *, unsigned>, 2> Parts;
  std::optional<unsigned> Depth;

  /// The result stops growing past \p Room.
  unsigned measure(int Room) {
    if (Depth || Room < 0)
      return Depth.value_or(0);
    Depth = 0; // A cycle ends here.
    unsigned Deepest = 0;
    for (auto [Part, Levels] : Parts)
      Deepest = std::max(Deepest, Levels + Part->measure(Room - int(Levels)));
    return *(Depth = Deepest);
  }
};

class TextChecker {
public:
  TextChecker(StringRef Text, SourceMgr &Sources)
      : Sources(Sources), Lexer(Text, Sources, Ignored, Context) {}

  /// Stops at the lexer's first error, which the parser will report.
  Error readTokens();
  Error checkDefinitions();
  SMLoc getLocation() const { return Lexer.getLoc(); }
  Error fail(SMLoc At, const Twine &What) const {
    Diagnostic Problem{What.str()};
    Problem.Line = Sources.FindLineNumber(At);
    return toError(std::move(Problem));
  }

private:
  Error failNesting(SMLoc At, unsigned Limit) const {
    return fail(At, "nesting is deeper than " + Twine(Limit));
  }
  void readName(const Twine &Name, bool IsType, SMLoc At);
  /// Call this once for each token.
  bool isStrayLabel(lltok::Kind Previous);

  SourceMgr &Sources;
  SMDiagnostic Ignored;
  LLVMContext Context;
  LLLexer Lexer;
  StringMap<Definition> ByName;
  std::vector<Definition *> InOrder;
  Definition *Current = nullptr;
  unsigned Brackets = 0;
  bool IsInJump = false;
};
} // namespace

void TextChecker::readName(const Twine &Name, bool IsType, SMLoc At) {
  lltok::Kind Next = Lexer.Lex();
  if (Next == lltok::equal && !Brackets) {
    Current = InOrder.emplace_back(&ByName[Name.str()]);
    Current->At = At;
    Current->IsType = IsType;
    Lexer.Lex();
    return;
  }
  // A pointer does not contain what it points to, so it adds no depth.
  bool IsPointee = Next == lltok::star || Next == lltok::kw_addrspace;
  if (Current && Current->IsType == IsType && !IsPointee)
    Current->Parts.emplace_back(&ByName[Name.str()], std::max(Brackets, 1U));
}

/// The parser lets an instruction have the type label, and frees a block that
/// a branch has announced under its name. So a label must be a jump's target.
bool TextChecker::isStrayLabel(lltok::Kind Previous) {
  lltok::Kind Kind = Lexer.getKind();
  if (is_contained({lltok::kw_br, lltok::kw_switch, lltok::kw_indirectbr,
                    lltok::kw_invoke, lltok::kw_callbr},
                   Kind))
    IsInJump = true;
  // Only these take the type of their result from after a comma.
  if (is_contained({lltok::kw_select, lltok::kw_va_arg}, Kind))
    IsInJump = false;
  if (Kind != lltok::Type || !Lexer.getTyVal()->isLabelTy())
    return false;
  return !IsInJump ||
         !is_contained({lltok::kw_br, lltok::comma, lltok::lsquare,
                        lltok::kw_to, lltok::kw_unwind, lltok::kw_uselistorder},
                       Previous);
}

Error TextChecker::readTokens() {
  lltok::Kind Kind = lltok::Eof;
  for (Lexer.Lex();;) {
    lltok::Kind Previous = std::exchange(Kind, Lexer.getKind());
    SMLoc At = Lexer.getLoc();
    // The parser would spell out a splat of it.
    if (Previous == lltok::less && Kind == lltok::APSInt &&
        Lexer.getAPSIntVal().getLimitedValue() > MaxVectorLength)
      return fail(At, "a vector has more than " + Twine(MaxVectorLength) +
                          " scalars, which is the limit");
    if (isStrayLabel(Previous))
      return fail(At, "a label can only be the target of a branch");
    switch (Kind) {
    case lltok::Eof:
    case lltok::Error:
      return Error::success();
    case lltok::LocalVar:
      readName("%" + std::string(Lexer.getStrVal()), /*IsType=*/true, At);
      continue;
    case lltok::LocalVarID:
      readName(utostr(Lexer.getUIntVal()), /*IsType=*/true, At);
      continue;
    case lltok::exclaim:
      if (Lexer.Lex() == lltok::APSInt)
        readName("!" + utostr(Lexer.getAPSIntVal().getLimitedValue()),
                 /*IsType=*/false, At);
      continue;
    // These nest without brackets.
    case lltok::Type:
      if (!Lexer.getTyVal()->isMetadataTy())
        break;
      if (Lexer.Lex() == lltok::Type && Lexer.getTyVal()->isMetadataTy())
        return fail(At, "metadata cannot hold a value of type metadata");
      continue;
    case lltok::kw_alias:
    case lltok::kw_ifunc:
    case lltok::kw_no_cfi:
    case lltok::kw_dso_local_equivalent:
      return fail(At, "an alias, ifunc, no_cfi or dso_local_equivalent cannot "
                      "be translated\nnote: use the global itself");
    case lltok::lparen:
    case lltok::lsquare:
    case lltok::lbrace:
    case lltok::less:
      if (++Brackets > MaxNesting)
        return failNesting(At, MaxNesting);
      break;
    case lltok::rparen:
    case lltok::rsquare:
    case lltok::rbrace:
    case lltok::greater:
      Brackets -= Brackets != 0;
      break;
    case lltok::equal:
    case lltok::kw_define:
    case lltok::kw_declare:
      Current = nullptr;
      break;
    default:
      break;
    }
    Lexer.Lex();
  }
}

Error TextChecker::checkDefinitions() {
  for (Definition *D : InOrder)
    if (unsigned Limit = D->IsType ? MaxNesting : MaxMetadataDepth;
        D->measure(int(Limit)) > Limit)
      return failNesting(D->At, Limit);
  return Error::success();
}

/// Lexing a number takes time in the square of its length. This cuts long runs
/// of digits with a character that only strings and comments can hold.
static std::string cutLongNumbers(StringRef Text) {
  std::string Result = Text.str();
  size_t Digits = 0;
  for (char &C : Result)
    if (Digits = isHexDigit(C) ? Digits + 1 : 0; Digits == MaxDigits + 1)
      C = '?';
  return Result;
}

Error dxc::checkTextLimits(StringRef Text) {
  std::string Cut = cutLongNumbers(Text);
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Cut), SMLoc());
  TextChecker Checker(Cut, Sources);
  if (Error E = Checker.readTokens())
    return E;
  SMLoc Stop = Checker.getLocation();
  if (size_t At = Stop.getPointer() - Cut.data();
      At < Text.size() && Cut[At] != Text[At])
    return Checker.fail(Stop, "a number has more than " + Twine(MaxDigits) +
                                  " digits");
  return Checker.checkDefinitions();
}
