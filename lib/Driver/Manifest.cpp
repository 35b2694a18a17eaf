#include "Driver/Manifest.h"

#include "Support/Error.h"
#include "Support/Json.h"

using namespace llvm;
using namespace dxc;

constexpr StringLiteral Closing = "\n]}\n";

static StringRef getOpening(const Permutations &All) {
  return All.getBase().IsPipeline ? R"({"version":1,"pipelines":[)"
                                  : R"({"version":1,"shaders":[)";
}

static void printSavings(json::OStream &J, const StageResult &Result) {
  const OutputSavings &Outputs = Result.Outputs;
  for (auto [Key, Count] : {std::pair("instructions", Result.Instructions),
                            std::pair("resources", Result.Resources),
                            std::pair("inputs", Result.Inputs),
                            std::pair("components", Outputs.Components),
                            std::pair("rows", Outputs.Rows)})
    J.attribute(Key, json::Array{Count.Before, Count.After});
  for (auto [Key, Names] : {std::pair("unread", &Outputs.Unread),
                            std::pair("constant", &Outputs.Constant),
                            std::pair("merged", &Outputs.Merged)})
    J.attribute(Key, json::Array(map_range(*Names, toUnicode)));
}

std::string Manifest::makeEntry(const Permutations &All, size_t Index,
                                ArrayRef<Fingerprint> Shaders,
                                ArrayRef<StageResult> Results) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS.SetBuffered();
  json::OStream J(OS);
  auto PrintShader = [&](size_t OfStage) {
    const LinkResult &Result = Results[OfStage].Linked;
    std::string Hash = toText(Shaders[OfStage]);
    if (std::string File = All.getPath(Index, OfStage, ContainerOutput, Hash);
        !File.empty())
      J.attribute("file", toUnicode(File));
    J.attribute("hash", Hash);
    J.attribute("instructions", Result.Instructions);
    printObjects(J, "resources", Result.Bindings,
                 [&](const Binding &B) { B.print(J); });
  };
  J.object([&] {
    J.attributeObject("set", [&] {
      for (auto [I, A] : enumerate(All.getAxes()))
        J.attribute(toUnicode(A.Name), toUnicode(All.getValue(Index, I)));
    });
    if (!All.getBase().IsPipeline)
      return PrintShader(0);
    printObjects(J, "shaders", seq(Results.size()), [&](size_t OfStage) {
      J.attribute("stage", getStageName(Results[OfStage].Kind));
      PrintShader(OfStage);
      J.attributeObject("saved", [&] { printSavings(J, Results[OfStage]); });
    });
  });
  OS.flush();
  return Text;
}

std::string Manifest::join(const Permutations &All,
                           ArrayRef<std::string> Entries) {
  return (getOpening(All) + "\n" + llvm::join(Entries, ",\n") + Closing).str();
}

void Manifest::flush() {
  if (!Failure)
    Failure = File.write(Path, Pending);
  Pending.clear();
}

Error Manifest::getError() const {
  return Failure ? makeError("{0}: cannot write: {1}", Path, Failure.message())
                 : Error::success();
}

Error Manifest::open(const Permutations &All, StringRef Name) {
  Path = Name;
  // To fail before the work; a pipe's reader would take it for the end.
  if (!findReplacedFile(Path).empty())
    flush();
  Pending = getOpening(All);
  return getError();
}

void Manifest::add(StringRef Entry) {
  constexpr size_t MostPending = 1 << 16;
  Pending += std::exchange(HasEntries, true) ? ",\n" : "\n";
  Pending += Entry;
  if (Pending.size() > MostPending && File.isOpen())
    flush();
}

Error Manifest::commit() {
  Pending += Closing;
  flush();
  if (!Failure)
    Failure = File.commit();
  return getError();
}
