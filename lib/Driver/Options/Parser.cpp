#include "Driver/Options/Parser.h"
#include "Support/Error.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"

#include <map>

using namespace llvm;
using namespace llvm::opt;
using namespace dxc;

static auto getIds(const OptTable &Table) {
  return seq_inclusive(1U, Table.getNumOptions());
}

static std::unique_ptr<Arg> makeInput(const OptTable &Table, unsigned Index,
                                      const char *Text) {
  unsigned Id = *find_if(getIds(Table), [&](unsigned Id) {
    return Table.getOptionKind(Id) == Option::InputClass;
  });
  return std::make_unique<Arg>(Table.getOption(Id), Text, Index, Text);
}

/// \p Words are an option and its values, of which it may have lost one: to an
/// empty variable in a script, say.
static Error checkValues(const Arg &A, ArrayRef<Word> Words) {
  if (A.getOption().getKind() == Option::InputClass)
    return Error::success();
  if (A.getOption().getKind() != Option::JoinedClass &&
      any_of(A.getValues(), [](StringRef Value) { return Value.empty(); }))
    return makeError("{0} needs a value", Words[0].Text);
  for (const Word &W : Words.drop_front())
    if (W.Text[0] == '-' && (W.Text[1] == '-' || isAlpha(W.Text[1])))
      return makeError("{0} needs a value, and {1} is an option\n"
                       "note: if it is the value, write {0}={1}",
                       Words[0].Text, W.Text);
  return Error::success();
}

Error dxc::forEachOption(const OptTable &Table, ArrayRef<Word> Words,
                         OptionHandler Handle, PathTest IsPath) {
  SmallVector<const char *, 16> Texts;
  for (const Word &W : Words)
    Texts.push_back(W.Text);
  InputArgList List(Texts.begin(), Texts.end());
  for (unsigned Next = 0; Next < Words.size();) {
    unsigned Start = Next;
    const Word &First = Words[Start];
    std::unique_ptr<Arg> A = Table.ParseOneArg(List, Next);
    if (IsPath && First.Text[0] == '/') {
      bool HasValue = A && A->getNumValues() && Next == Start + 1;
      if (IsPath(First.Text, HasValue ? A->getValue() : "")) {
        A = makeInput(Table, Start, First.Text);
        Next = Start + 1;
      }
    }
    if (!A)
      return addPlace(First.Where, makeError("{0} needs a value", First.Text));
    if (Error E = checkValues(*A, Words.slice(Start, Next - Start)))
      return addPlace(First.Where, std::move(E));
    if (Error E = Handle(*A, First))
      return addPlace(First.Where, std::move(E));
  }
  return Error::success();
}

// OptTable::printHelp would sort the groups by their titles.
void dxc::printOptions(const OptTable &Table, raw_ostream &OS,
                       ArrayRef<unsigned> Only) {
  constexpr unsigned Width = 24;
  std::map<StringRef, unsigned> Groups;
  for (unsigned Id : getIds(Table))
    if (Table.getOptionKind(Id) == Option::GroupClass &&
        Table.getOptionHelpText(Id) && (Only.empty() || is_contained(Only, Id)))
      Groups[Table.getOptionName(Id)] = Id;
  for (unsigned Group : make_second_range(Groups)) {
    OS << '\n' << Table.getOptionHelpText(Group) << '\n';
    for (unsigned Id : getIds(Table)) {
      const char *Help = Table.getOptionHelpText(Id);
      if (!Help || !*Help || Table.getOptionGroupID(Id) != Group)
        continue;
      std::string Usage = Table.getOptionPrefixedName(Id).str();
      if (const char *Value = Table.getOptionMetaVar(Id)) {
        Usage += Table.getOptionKind(Id) == Option::JoinedClass ? "" : " ";
        Usage += Value;
      }
      for (StringRef Line : split(Help, '\n'))
        OS << "  " << left_justify(std::exchange(Usage, ""), Width) << ' '
           << Line << '\n';
    }
  }
}

Error dxc::reportUnknownOption(const opt::OptTable &Table, StringRef Text) {
  constexpr unsigned ShortestHint = 2, MostTypos = 2;
  std::string Nearest;
  Table.findNearest(Text, Nearest, opt::Visibility(), ShortestHint, MostTypos);
  return makeError("unknown option '{0}'\nnote: {1}", Text,
                   Nearest.empty() ? "--help lists the options"
                                   : "did you mean '" + Nearest + "'?");
}
