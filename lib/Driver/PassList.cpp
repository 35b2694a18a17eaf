#include "Driver/PassList.h"
#include "Driver/Options/Tables.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::optimize_options;

static std::vector<std::string> splitArguments(StringRef List, char Separator) {
  SmallVector<StringRef, 4> Parts;
  List.split(Parts, Separator, -1, /*KeepEmpty=*/false);
  return {Parts.begin(), Parts.end()};
}

Error PassList::addPipeline(StringRef Pipeline, StringRef Where) {
  constexpr int MaxDepth = 64;
  int Depth = 0;
  size_t Start = 0;
  for (size_t I = 0; I <= Pipeline.size(); ++I) {
    char C = I < Pipeline.size() ? Pipeline[I] : ',';
    Depth += StringRef("(<").contains(C) - StringRef(")>").contains(C);
    if (Depth < 0 || Depth > MaxDepth || (Depth && I == Pipeline.size()))
      return makeError("the brackets in '{0}' do not match, or nest more than "
                       "{1} deep",
                       Pipeline.take_front(200), MaxDepth);
    if (C != ',' || Depth)
      continue;
    StringRef Text = Pipeline.slice(std::exchange(Start, I + 1), I).trim();
    auto [Name, List] = Text.split('<');
    if (!List.consume_back(">"))
      Name = Text;
    if (!Text.empty())
      getCurrent().push_back(
          {Name.str(), splitArguments(List, ';'), Text.str(), Where.str()});
  }
  return Error::success();
}

static void addArguments(PassSpec &Pass, ArrayRef<std::string> Arguments) {
  append_range(Pass.Arguments, Arguments);
  Pass.Text = Pass.Name;
  if (!Pass.Arguments.empty())
    Pass.Text += "<" + join(Pass.Arguments, ";") + ">";
}

void PassList::addPass(StringRef NameAndArguments, StringRef Where) {
  auto [Name, Arguments] = NameAndArguments.split(',');
  std::vector<PassSpec> &List = getCurrent();
  // One setting may remove the buffer that the next one names.
  if (Name != "dxil-specialize" || List.empty() || List.back().Name != Name)
    List.push_back({Name.str()});
  PassSpec &Pass = List.back();
  addArguments(Pass, splitArguments(Arguments, ','));
  if (!Pass.Where.empty() && !Where.empty())
    Pass.Where += ", ";
  Pass.Where += Where;
}

Error PassList::add(const opt::Arg &A, const Word &Typed) {
  StringRef Value = A.getNumValues() ? A.getValue() : "";
  switch (unsigned Id = A.getOption().getID()) {
  case OPT_INPUT:
  case OPT_UNKNOWN:
    if (!Value.consume_front("--") && !Value.consume_front("-") &&
        !Value.consume_front("/"))
      return makeError("'{0}' is not a pass\nnote: write it as -{0}", Value);
    addPass(Value, Typed.Where);
    break;
  case OPT_passes_EQ:
    return addPipeline(Value, Typed.Where);
  case OPT_set:
    addPass(("dxil-specialize," + Value).str(), Typed.Where);
    break;
  case OPT_print_module:
  case OPT_print_banner:
    getCurrent().push_back({PrintModule.str(), {Value.str()}});
    break;
  case OPT_opt_fn_passes:
  case OPT_opt_mod_passes:
    InEarly = Id == OPT_opt_fn_passes;
    break;
  case OPT_strict:
    Strict = true;
    break;
  case OPT_shader_model:
    Model = Value;
    break;
  default:
    return makeError("{0} is only for dxopt's own command line", Typed.Text);
  }
  return Error::success();
}

Error PassList::addAll(ArrayRef<Word> Words) {
  return forEachOption(
      getTable(), Words,
      [&](const opt::Arg &A, const Word &Typed) { return add(A, Typed); });
}

Error PassList::add(StringRef Argument) {
  return addAll(Word{Argument.str().c_str()});
}

/// A pipeline, a list of arguments or a banner needs no quotes for its spaces.
static Expected<WordList> splitPassLine(StringRef Line, StringSaver &Saver) {
  Line = Line.trim();
  if (Line.starts_with("-") &&
      Line.take_until(isSpace).find_first_of("=,:") != StringRef::npos)
    return WordList{{saveText(Saver, Line.split(" # ").first.rtrim())}};
  return splitWords(Line, Saver);
}

Error PassList::addLines(StringRef Text, StringRef Path) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  size_t Number = 0;
  for (StringRef Line : split(Text, '\n')) {
    std::string Where = formatv("{0}:{1}", Path, ++Number);
    Expected<WordList> Words = splitPassLine(Line, Saver);
    if (!Words)
      return addContext(Where, Words.takeError());
    for (Word &W : *Words)
      W.Where = Where.c_str();
    if (Error E = addAll(*Words))
      return E;
  }
  return Error::success();
}

/// Hands \p Argument, which \p Flag stands for, to each of \p Takers.
Error PassList::passOn(StringRef Flag, const std::string &Argument,
                       ArrayRef<StringRef> Takers) {
  bool IsTaken = false;
  for (PassSpec &Pass : concat<PassSpec>(Early, Main))
    if (is_contained(Takers, Pass.Name)) {
      addArguments(Pass, Argument);
      IsTaken = true;
    }
  if (!IsTaken)
    return makeError("{0} is only for -{1}", Flag, join(Takers, " and -"));
  return Error::success();
}

Error PassList::finish() {
  if (!Model.empty())
    if (Error E = passOn("--shader-model", "shader-model=" + Model,
                         {"dxil-emulate-linalg"}))
      return E;
  if (Strict)
    return passOn("--strict", "strict", {"dxil-verify", "dxil-late"});
  return Error::success();
}

Expected<std::vector<PassSpec>> PassList::parse(ArrayRef<Word> Words) {
  PassList List;
  if (Error E = List.addAll(Words))
    return E;
  if (Error E = List.finish())
    return E;
  return List.get();
}

std::vector<PassSpec> PassList::get() const {
  std::vector<PassSpec> All = Early;
  append_range(All, Main);
  return All;
}
