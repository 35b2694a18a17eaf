#include "Driver/PassList.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;

static std::vector<std::string> splitArguments(StringRef List, char Separator) {
  SmallVector<StringRef, 4> Parts;
  List.split(Parts, Separator, -1, /*KeepEmpty=*/false);
  return {Parts.begin(), Parts.end()};
}

Error PassList::addPipeline(StringRef Pipeline) {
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
      (InEarly ? Early : Main)
          .push_back({Name.str(), splitArguments(List, ';'), Text.str()});
  }
  return Error::success();
}

Error PassList::add(StringRef Argument) {
  StringRef Rest = Argument;
  if (!Rest.consume_front("--") && !Rest.consume_front("-") &&
      !Rest.consume_front("/"))
    return makeError("'{0}' is not a pass\nnote: write it as -{0}", Argument);
  if (Rest.consume_front("passes="))
    return addPipeline(Rest);
  if (Rest.consume_front("set="))
    return add(("-dxil-specialize," + Rest).str());
  if (Rest == "opt-fn-passes" || Rest == "opt-mod-passes") {
    InEarly = Rest == "opt-fn-passes";
    return Error::success();
  }

  PassSpec Pass;
  if (Rest.starts_with(PrintModule) &&
      StringRef(":=").contains(Rest.substr(PrintModule.size(), 1))) {
    Pass.Name = PrintModule;
    Pass.Arguments = {Rest.substr(PrintModule.size() + 1).str()};
  } else {
    Pass.Text = Pass.Name = Rest.split(',').first;
    Pass.Arguments = splitArguments(Rest.split(',').second, ',');
    if (!Pass.Arguments.empty())
      Pass.Text += "<" + join(Pass.Arguments, ";") + ">";
  }
  std::vector<PassSpec> &List = InEarly ? Early : Main;
  // One setting may remove the buffer that the next one names.
  if (Pass.Name == "dxil-specialize" && !List.empty() &&
      List.back().Name == Pass.Name)
    append_range(List.back().Arguments, Pass.Arguments);
  else
    List.push_back(std::move(Pass));
  return Error::success();
}

Error PassList::addAll(ArrayRef<StringRef> Arguments) {
  while (!Arguments.empty()) {
    std::string Argument = Arguments.consume_front().str();
    if (Argument == "--set" && !Arguments.empty())
      Argument += "=" + Arguments.consume_front().str();
    if (Error E = add(Argument))
      return E;
  }
  return Error::success();
}

Error PassList::addLines(StringRef Bytes) {
  Expected<StringRef> Text = asText(Bytes);
  if (!Text)
    return Text.takeError();
  unsigned Number = 0;
  for (StringRef Line : split(*Text, '\n')) {
    ++Number;
    Line = Line.trim();
    if (Line.empty() || Line.starts_with("#"))
      continue;
    if (Error E = add(Line))
      return addContext("line " + Twine(Number), std::move(E));
  }
  return Error::success();
}

std::vector<PassSpec> PassList::get() const {
  std::vector<PassSpec> All = Early;
  append_range(All, Main);
  return All;
}
