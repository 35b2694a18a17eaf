#include "DxilRun/Compare/Compare.h"

#include "DxilRun/Compare/Judge.h"
#include "DxilRun/Compare/Varyings.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::compare;

/// What a stage tells the system that changes its results, by name.
static std::vector<std::pair<const char *, std::string>>
listSettings(const EntryPoint &Entry) {
  const EntryProperties &Own = Entry.Properties;
  auto Show = [](ArrayRef<uint32_t> Numbers) {
    return formatv("{0}", make_range(Numbers.begin(), Numbers.end())).str();
  };
  return {
      {"the stage", getStageName(Entry.Kind).str()},
      {"numthreads", Show(Own.NumThreads)},
      {"the input primitive", utostr(Own.InputPrimitive)},
      {"the output topology", utostr(Own.OutputTopology)},
      {"the tessellator's domain and output",
       Show({uint32_t(Own.Domain), Own.TessellatorOutput})},
      {"the numbers of control points",
       Show({Own.InputControlPoints, Own.OutputControlPoints})},
      {"the node's launch", utostr(unsigned(Own.Node.Launch))},
      {"the node's grid", Show(Own.Node.DispatchGrid)},
  };
}

static std::optional<Difference> compareSettings(ArrayRef<Routine> A,
                                                 ArrayRef<Routine> B) {
  if (A.size() != B.size())
    return Difference{
        {}, "the number of stages", {{{utostr(A.size())}, {utostr(B.size())}}}};
  for (auto [InA, InB] : zip(A, B))
    for (auto [Own, Other] :
         zip(listSettings(InA.Entry), listSettings(InB.Entry)))
      if (Own != Other)
        return Difference{{}, Own.first, {{{Own.second}, {Other.second}}}};
  return std::nullopt;
}

static Expected<Subject> prepare(const SideInfo &Info, ArrayRef<Routine> Stages,
                                 bool BySemantic) {
  for (auto [Earlier, Later] : zip(Stages, Stages.drop_front()))
    if (Error E = checkLinkage(Earlier.Entry, Later.Entry, BySemantic))
      return addContext(Info.Source->Name, std::move(E));
  return Subject::decode(Info, Stages);
}

namespace {
/// Pairs the routines of two sides, and compares each pair.
struct Matcher {
  void compare(ArrayRef<Routine> InA, ArrayRef<Routine> InB);
  void addUnpaired(const Routine &Alone, bool IsInA);
  Error compareWithShader(bool LibraryIsA);
  Error compareLibraries();

  const SideInfo &A, &B;
  const Options &How;
  Report &Result;
};
} // namespace

void Matcher::compare(ArrayRef<Routine> InA, ArrayRef<Routine> InB) {
  EntryReport &Entry = Result.Entries.emplace_back();
  Entry.Name =
      join(map_range(InA, [](const Routine &Each) { return Each.Name; }), ";");
  Entry.Differs = compareSettings(InA, InB);
  if (Entry.Differs)
    return;
  auto Run = [&]() -> Error {
    Expected<Subject> First = prepare(A, InA, How.MatchesBySemantic);
    if (!First)
      return First.takeError();
    Expected<Subject> Second = prepare(B, InB, /*BySemantic=*/false);
    if (!Second)
      return Second.takeError();
    return judge(*First, *Second, How, Entry);
  };
  Entry.Trouble = toString(Run());
}

void Matcher::addUnpaired(const Routine &Alone, bool IsInA) {
  EntryReport &Entry = Result.Entries.emplace_back();
  Entry.Name = Alone.Name;
  Entry.Differs = Difference{{}, "whether it is exported"};
  Entry.Differs->Sides[0].Value = IsInA ? "yes" : "no";
  Entry.Differs->Sides[1].Value = IsInA ? "no" : "yes";
}

Error Matcher::compareWithShader(bool LibraryIsA) {
  const SideInfo &Library = LibraryIsA ? A : B, &Shader = LibraryIsA ? B : A;
  std::vector<Routine> Stages;
  for (const Routine &Wanted : Shader.routines()) {
    StringRef Name = How.Entry.empty() ? Wanted.Name : How.Entry;
    const auto *Found = find_if(Library.routines(), [&](const Routine &Each) {
      return Each.Name == Name && Each.Entry.Kind != Stage::Library;
    });
    if (Found == Library.routines().end())
      return makeError("{0} has no shader '{1}'\nnote: name one with -E",
                       Library.Source->Name, Name);
    Stages.push_back(*Found);
  }
  if (Stages.size() > 1)
    return makeError("a pipeline cannot be compared with libraries\nnote: "
                     "link its stages, or compare them one at a time");
  LibraryIsA ? compare(Stages, B.routines()) : compare(A.routines(), Stages);
  return Error::success();
}

/// The symbol that \p Renamed had before it got its name.
static std::string getOriginalSymbol(const Routine &Renamed,
                                     const StringMap<std::string> &Names) {
  auto Original = Names.find(Renamed.Name);
  std::string Symbol = Renamed.Symbol.str();
  if (Original != Names.end())
    Symbol.replace(Symbol.find(Renamed.Name), Renamed.Name.size(),
                   Original->second);
  return Symbol;
}

Error Matcher::compareLibraries() {
  auto IsWanted = [&](const Routine &Each) {
    return How.Entry.empty() || Each.Name == How.Entry;
  };
  StringMap<SmallVector<const Routine *, 1>> BySymbol;
  for (const Routine &Each : A.routines())
    BySymbol[Each.Symbol].push_back(&Each);
  StringSet<> Paired;
  StringMap<size_t> SeenInB;
  for (const Routine &InB : make_filter_range(B.routines(), IsWanted)) {
    auto Found = BySymbol.find(getOriginalSymbol(InB, How.OriginalNames));
    if (Found == BySymbol.end()) {
      addUnpaired(InB, /*IsInA=*/false);
      continue;
    }
    Paired.insert(Found->first());
    // Several libraries may define one symbol. Those pair up in order.
    size_t Turn = SeenInB[InB.Symbol]++;
    compare(*Found->second[Turn < Found->second.size() ? Turn : 0], InB);
  }
  for (const Routine &InA : make_filter_range(A.routines(), IsWanted))
    if (!How.AllowsFewerExports && !Paired.contains(InA.Symbol))
      addUnpaired(InA, /*IsInA=*/true);
  if (Result.Entries.empty() && !How.Entry.empty())
    return makeError("neither side exports '{0}'", How.Entry);
  return Error::success();
}

Expected<Report> compare::compareSides(const Side &A, const Side &B,
                                       const Options &How) {
  Expected<SideInfo> First = SideInfo::read(A);
  if (!First)
    return First.takeError();
  Expected<SideInfo> Second = SideInfo::read(B);
  if (!Second)
    return Second.takeError();
  Second->matchResources(*First);

  Report Result = {{A.Name, B.Name}};
  Matcher Pairs = {*First, *Second, How, Result};
  if (!First->isLibrary() && !Second->isLibrary()) {
    if (!How.Entry.empty())
      return makeError("-E is only for libraries");
    Pairs.compare(First->routines(), Second->routines());
  } else if (Error E = First->isLibrary() && Second->isLibrary()
                           ? Pairs.compareLibraries()
                           : Pairs.compareWithShader(First->isLibrary())) {
    return std::move(E);
  }
  return Result;
}
