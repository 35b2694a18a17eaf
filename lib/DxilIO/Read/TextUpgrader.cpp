#include "DxilIO/Read/TextUpgrader.h"
#include "DXIL/ImportedForm.h"
#include "DxilIO/Legacy/DebugSchema.h"
#include "DxilIO/Read/Traces.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace llvm;
using namespace dxc;
using namespace dxc::legacy;

namespace {
/// A type in the text.
struct ParsedType {
  /// The token after it.
  unsigned End;
  /// Its form in metadata; see docs/imported-form.md.
  std::string Description;
  bool HasPointer = false;
  /// Of a pointer: the token after the pointee, and the pointee's description.
  unsigned PointeeEnd = 0;
  std::string Pointee;
};

class TextUpgrader {
public:
  TextUpgrader(StringRef Text, const TokenizedText &Tokenized)
      : Text(Text), Comments(Tokenized.Comments), Tokens(Tokenized.Tokens) {}

  std::string run();

private:
  StringRef at(unsigned Index) const {
    return Index < Tokens.size() ? Tokens[Index].Text : "";
  }
  /// The token after \p Index and all that it opens.
  unsigned skip(unsigned Index) const {
    return std::max(Index, Tokens[Index].Partner) + 1;
  }
  /// The first token of each item in the list that \p Opener opens.
  SmallVector<unsigned, 16> getItems(unsigned Opener) const;
  unsigned getItemEnd(unsigned First) const;
  std::string spell(unsigned Begin, unsigned End) const;
  std::string spell(unsigned Index) const;

  std::optional<ParsedType> parseType(unsigned First) const;
  std::optional<ParsedType> parseBaseType(unsigned First) const;
  bool describeItems(unsigned Opener, ParsedType &Whole) const;

  void replace(unsigned Begin, unsigned End, std::string With);
  void insertAfter(unsigned Index, const Twine &What);
  void addToList(StringRef List, const Twine &Operands);

  void findTypes(unsigned Begin, unsigned End);
  void upgradeStatement(unsigned Begin, unsigned End);
  void upgradeStruct(unsigned Begin);
  void upgradeVariable(unsigned Begin, unsigned End);
  void upgradeSignature(unsigned Begin, unsigned End);
  void upgradeParameters(unsigned Opener);
  void upgradeMetadata(unsigned Begin, unsigned End);
  void upgradeDebugNode(unsigned Name, const NodeSchema &Schema);
  std::optional<std::string> upgradeMetadataPointer(unsigned First) const;
  void traceCast(unsigned Begin, unsigned End);
  void traceAddress(unsigned Opener);
  void upgradeLabels();
  std::string applyEdits();

  StringRef Text;
  ArrayRef<StringRef> Comments;
  ArrayRef<Token> Tokens;
  StringSet<> Objects, OpaqueStructs;
  uint64_t NextNodeId = 0;
  /// By the range that they replace.
  std::map<std::pair<const char *, const char *>, std::string> Edits;
  std::string Appendix;
};
} // namespace

unsigned TextUpgrader::getItemEnd(unsigned First) const {
  while (at(First) != "," && Tokens[First].Partner >= First &&
         First + 1 < Tokens.size())
    First = skip(First);
  return First;
}

SmallVector<unsigned, 16> TextUpgrader::getItems(unsigned Opener) const {
  SmallVector<unsigned, 16> Items;
  for (unsigned I = Opener + 1; I < Tokens[Opener].Partner;
       I = getItemEnd(I) + 1)
    Items.push_back(I);
  return Items;
}

/// As in @llvm.memcpy.p3i8.p0i8.i64.
static bool namesBytePointer(StringRef Intrinsic) {
  return any_of(split(Intrinsic, '.'), [](StringRef Part) {
    return Part.consume_front("p") && Part.consume_back("i8");
  });
}

std::string TextUpgrader::spell(unsigned Index) const {
  StringRef Word = at(Index);
  if (Word.starts_with("%") && Objects.contains(getBareName(Word)))
    return formatv("target(\"{0}{1}\")", ObjectPrefix, getBareName(Word));
  if (Word.starts_with("@llvm.dbg.") || Word == "@llvm.lifetime.start" ||
      Word == "@llvm.lifetime.end" ||
      (Word.starts_with("@llvm.") && namesBytePointer(Word)))
    return ("@" + FormPrefix + Word.drop_front()).str();
  return Word.str();
}

std::string TextUpgrader::spell(unsigned Begin, unsigned End) const {
  return join(map_range(seq(Begin, End), [&](unsigned I) { return spell(I); }),
              " ");
}

/// Adds the types that start the items of a list to the description.
bool TextUpgrader::describeItems(unsigned Opener, ParsedType &Whole) const {
  for (unsigned Item : getItems(Opener)) {
    std::optional<ParsedType> Part = parseType(Item);
    if (!Part)
      return false;
    Whole.Description += ", " + Part->Description;
    Whole.HasPointer |= Part->HasPointer;
  }
  return true;
}

std::optional<ParsedType> TextUpgrader::parseBaseType(unsigned First) const {
  StringRef Word = at(First);
  if (Word.empty() || Word == "ptr" || Word == "," ||
      Tokens[First].Partner < First)
    return std::nullopt;
  ParsedType T{skip(First)};
  if (Word == "[") {
    // Recursion is bounded only while it stays inside the brackets.
    std::optional<ParsedType> Element =
        First + 3 < Tokens[First].Partner ? parseType(First + 3) : std::nullopt;
    if (!Element)
      return std::nullopt;
    T.HasPointer = Element->HasPointer;
    T.Description = formatv("!{{!\"array\", {0}, i64 {1}}",
                            Element->Description, at(First + 1));
  } else if (Word == "{") {
    T.Description = "!{!\"struct\"";
    if (!describeItems(First, T))
      return std::nullopt;
    T.Description += "}";
  }
  if (Word == "void")
    T.Description = "null";
  else if (Word.starts_with("%") && OpaqueStructs.contains(getBareName(Word)))
    T.Description = formatv("!{{!\"opaque\", !\"{0}\"}", getBareName(Word));
  else if (!T.HasPointer)
    T.Description = spell(First, T.End) + " poison";
  return T;
}

std::optional<ParsedType> TextUpgrader::parseType(unsigned First) const {
  std::optional<ParsedType> T = parseBaseType(First);
  while (T) {
    unsigned Suffix = T->End;
    bool HasSpace = at(Suffix) == "addrspace" && at(Suffix + 4) == "*" &&
                    Tokens[Suffix + 1].Partner == Suffix + 3;
    if (HasSpace || at(Suffix) == "*") {
      T->End += HasSpace ? 5 : 1;
      T->HasPointer = true;
      T->PointeeEnd = Suffix;
      T->Pointee = std::move(T->Description);
      T->Description = formatv("!{{!\"pointer\", {0}, i32 {1}}", T->Pointee,
                               HasSpace ? at(Suffix + 2) : "0");
    } else if (at(Suffix) == "(") {
      T->End = skip(Suffix);
      T->PointeeEnd = 0;
      T->Description = "!{!\"function\", " + T->Description;
      if (!describeItems(Suffix, *T))
        return std::nullopt;
      T->Description += "}";
    } else {
      break;
    }
    // Each suffix copies the description; no real type has this many.
    constexpr unsigned MostSuffixTokens = 4096;
    if (T->End - skip(First) > MostSuffixTokens)
      return std::nullopt;
  }
  return T;
}

void TextUpgrader::replace(unsigned Begin, unsigned End, std::string With) {
  assert(Begin < End && "an edit covers a token");
  Edits[{at(Begin).begin(), at(End - 1).end()}] = std::move(With);
}

void TextUpgrader::insertAfter(unsigned Index, const Twine &What) {
  Edits[{at(Index).end(), at(Index).end()}] += What.str();
}

void TextUpgrader::addToList(StringRef List, const Twine &Operands) {
  Appendix += formatv("\n!{0} = !{{!{1}}\n!{1} = !{{{2}}", List, NextNodeId++,
                      Operands.str());
}

void TextUpgrader::findTypes(unsigned Begin, unsigned End) {
  uint64_t Id = 0;
  if (at(Begin).starts_with("!") &&
      !at(Begin).drop_front().getAsInteger(10, Id))
    NextNodeId = std::max(NextNodeId, Id + 1);
  if (End < Begin + 3 || !at(Begin).starts_with("%") || at(Begin + 2) != "type")
    return;
  StringRef Name = getBareName(at(Begin));
  std::string Body = spell(Begin + 3, End);
  if (Body == "opaque")
    OpaqueStructs.insert(Name);
  bool IsOnePointer = at(Begin + 3) == "{" && getItems(Begin + 3).size() == 1 &&
                      (at(End - 2) == "*" || Body == "{ ptr }");
  if (Name.starts_with("dx.types.") && IsOnePointer) {
    Objects.insert(Name);
    replace(Begin, End, "");
  }
}

void TextUpgrader::upgradeStruct(unsigned Begin) {
  unsigned Opener = Begin + (at(Begin + 3) == "<" ? 4 : 3);
  ParsedType Fields{};
  if (at(Opener) == "{" && !Objects.contains(getBareName(at(Begin))) &&
      describeItems(Opener, Fields) && Fields.HasPointer)
    addToList(StructsMetadata, at(Begin) + " poison" + Fields.Description);
}

void TextUpgrader::upgradeVariable(unsigned Begin, unsigned End) {
  while (Begin < End && at(Begin) != "global" && at(Begin) != "constant")
    ++Begin;
  std::optional<ParsedType> T = parseType(Begin + 1);
  if (Begin < End && T && T->HasPointer)
    insertAfter(End - 1, ", !" + TypeAttachment + " !{" + T->Description + "}");
}

void TextUpgrader::upgradeSignature(unsigned Begin, unsigned End) {
  unsigned Name = Begin;
  while (Name < End && !at(Name).starts_with("@"))
    Name = skip(Name);
  if (Name >= End || at(Name + 1) != "(")
    return;
  // The result is the longest type that ends at the name; attributes precede
  // it.
  std::optional<ParsedType> T;
  for (unsigned First = Begin + 1; First < Name && (!T || T->End != Name);
       First = skip(First))
    if (at(First + 1) != "(" && !isDigit(at(First)[0]))
      T = parseType(First);
  if (!T || T->End != Name || !describeItems(Name + 1, *T) || !T->HasPointer)
    return;
  bool IsDefinition = at(Begin) == "define";
  unsigned Body = skip(Name + 1);
  while (Body < End && at(Body) != "{")
    ++Body;
  insertAfter(IsDefinition ? Body - 1 : Begin, " !" + TypeAttachment +
                                                   " !{!{!\"function\", " +
                                                   T->Description + "}} ");
}

/// sret and byval now name the pointee.
void TextUpgrader::upgradeParameters(unsigned Opener) {
  for (unsigned Item : getItems(Opener)) {
    unsigned I = Item, End = getItemEnd(Item);
    while (I < End && at(I) != "sret" && at(I) != "byval")
      I = skip(I);
    if (I < End && at(I + 1) != "(")
      if (std::optional<ParsedType> T = parseType(Item); T && T->PointeeEnd)
        insertAfter(I, "(" + spell(Item, T->PointeeEnd) + ")");
  }
}

std::optional<std::string>
TextUpgrader::upgradeMetadataPointer(unsigned First) const {
  if (at(First).starts_with("!"))
    return std::nullopt;
  std::optional<ParsedType> T = parseType(First);
  if (!T || !T->PointeeEnd || at(T->End).starts_with("@"))
    return std::nullopt;
  return formatv("!{{!\"{0}\", {1}, {2}}", TypedPointerTag,
                 spell(First, getItemEnd(First)), T->Pointee);
}

void TextUpgrader::upgradeDebugNode(unsigned Name, const NodeSchema &Schema) {
  std::string Kept;
  bool NeedsDistinct = false;
  for (unsigned Item : getItems(Name + 1)) {
    unsigned End = getItemEnd(Item);
    StringRef Key = at(Item);
    if (End < Item + 3)
      return;
    std::string Value =
        upgradeMetadataPointer(Item + 2).value_or(spell(Item + 2, End));
    const auto *Layout = find_if(
        Schema.Fields, [&](const FieldSchema &F) { return F.Name == Key; });
    unsigned Id = Name - (at(Name - 1) == "distinct" ? 3 : 2);
    if (Layout != Schema.Fields.end() && Layout->Traits & FieldSchema::Homeless)
      addToList(DebugFieldsMetadata,
                at(Id) + ", !\"" + Key + "\", " +
                    (isReference(Layout->Kind) ? "" : "i64 ") + Value);
    else if (Key != "tag" || Schema.Name != "DILocalVariable")
      Kept += (Kept.empty() ? "" : ", ") +
              (Key == "variables" ? "retainedNodes" : Key.str()) + ": " + Value;
    NeedsDistinct |= Key == "isDefinition" && Value == "true";
  }
  NeedsDistinct |= is_contained(
      {"DICompileUnit", "DIGlobalVariable", "DINamespace"}, Schema.Name);
  replace(
      Name, skip(Name + 1),
      formatv("{0}{1}({2})",
              NeedsDistinct && at(Name - 1) != "distinct" ? "distinct " : "",
              at(Name), Kept));
}

void TextUpgrader::upgradeMetadata(unsigned Begin, unsigned End) {
  for (unsigned I = Begin + 2; I < End; ++I) {
    if (at(I) == "{" && at(I - 1) == "!")
      for (unsigned Item : getItems(I))
        if (std::optional<std::string> Wrapped = upgradeMetadataPointer(Item))
          replace(Item, getItemEnd(Item), *Wrapped);
    if (at(I).starts_with("!DI") && at(I + 1) == "(" && I <= Begin + 3)
      if (const NodeSchema *Schema = findSchema(at(I).drop_front());
          Schema && !Schema->Fields.empty())
        upgradeDebugNode(I, *Schema);
  }
}

/// Import takes the trace off again if the cast is used.
void TextUpgrader::traceCast(unsigned Begin, unsigned End) {
  while (Begin < End && at(Begin) != "to")
    Begin = skip(Begin);
  std::optional<ParsedType> T = parseType(Begin + 1);
  if (Begin < End && T && T->PointeeEnd && T->End <= End)
    insertAfter(End - 1,
                formatv(", !{0} !{{!\"{1}\", ptr poison, {2}}",
                        UnusedCastAttachment, TypedPointerTag, T->Pointee));
}

void TextUpgrader::traceAddress(unsigned Opener) {
  if (at(Opener) != "(")
    return;
  for (unsigned Item : getItems(Opener))
    if (at(Item + 1) == "undef")
      Appendix += formatv("\n!{0} = !{{}", UndefinedIndexMetadata);
}

void TextUpgrader::upgradeStatement(unsigned Begin, unsigned End) {
  StringRef First = at(Begin);
  StringRef Verb = at(Begin + 1) == "=" ? at(Begin + 2) : First;
  if (First.starts_with("!"))
    return upgradeMetadata(Begin, End);
  if (Verb == "type")
    return upgradeStruct(Begin);
  if (First.starts_with("@"))
    return upgradeVariable(Begin, End);
  if (First == "define" || First == "declare")
    upgradeSignature(Begin, End);

  if (Verb == "bitcast")
    traceCast(Begin, End);
  bool HasAlignment = false;
  for (unsigned I = Begin; I < End; ++I) {
    HasAlignment |= at(I) == "align";
    if (at(I).starts_with("@") && at(I + 1) == "(")
      upgradeParameters(I + 1);
    if (at(I) == "getelementptr")
      traceAddress(I + 1 + (at(I + 1) == "inbounds"));
  }
  if (!HasAlignment && is_contained({"load", "store", "alloca"}, Verb))
    insertAfter(End - 1, ", !" + NoAlignAttachment + " !{}");
}

/// DXC numbers a block only in a comment. As a label, the number stays right
/// when someone deletes an instruction before it.
void TextUpgrader::upgradeLabels() {
  for (StringRef Comment : Comments) {
    StringRef Rest = Comment;
    if (!Rest.consume_front("; <label>:") || Rest.empty() || !isDigit(Rest[0]))
      continue;
    Edits[{Comment.begin(), Comment.end()}] =
        Rest.take_while(isDigit).str() + ":";
  }
}

std::string TextUpgrader::applyEdits() {
  std::string Result;
  const char *Done = Text.begin();
  for (const auto &[Range, With] : Edits) {
    // An edit of several tokens has spelled those inside it.
    if (Range.first < Done)
      continue;
    Result.append(Done, Range.first).append(With);
    Result.append(std::count(Range.first, Range.second, '\n'), '\n');
    Done = Range.second;
  }
  return Result.append(Done, Text.end()).append(Appendix);
}

std::string TextUpgrader::run() {
  SmallVector<std::pair<unsigned, unsigned>, 0> Statements;
  for (unsigned Begin = 0, I = 1; I < Tokens.size(); ++I)
    if (Tokens[I].StartsStatement && at(I) != "{")
      Statements.emplace_back(std::exchange(Begin, I), I);
  for (auto [Begin, End] : Statements)
    findTypes(Begin, End);
  for (auto [Begin, End] : Statements)
    upgradeStatement(Begin, End);
  upgradeLabels();

  for (unsigned I = 0; I + 1 < Tokens.size(); ++I) {
    if (!at(I).starts_with("%") && !at(I).starts_with("@"))
      continue;
    auto Longer = Edits.lower_bound({at(I).begin(), at(I).end()});
    if (std::string Spelling = spell(I);
        Spelling != at(I) &&
        (Longer == Edits.end() || Longer->first.first != at(I).begin()))
      replace(I, I + 1, std::move(Spelling));
  }
  return applyEdits();
}

std::string legacy::upgradeText(StringRef Text,
                                const TokenizedText &Tokenized) {
  return TextUpgrader(Text, Tokenized).run();
}
