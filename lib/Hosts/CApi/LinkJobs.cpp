// Sets of libraries, and the jobs of dxlink.
#include "Driver/LibraryCheck.h"
#include "Driver/Manifest.h"
#include "Driver/Options/Tables.h"
#include "Driver/Tally.h"
#include "Driver/Workers.h"
#include "Hosts/CApi/Job.h"
#include "Support/Error.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::capi;

struct DxilLibrarySet : LibrarySet {};

DxilLibrarySet *DXILPASSES_CALL dxilCreateLibrarySet() {
  return new DxilLibrarySet;
}

void DXILPASSES_CALL dxilDestroyLibrarySet(DxilLibrarySet *Set) { delete Set; }

DxilResult *DXILPASSES_CALL dxilAddLibrary(DxilLibrarySet *Set,
                                           const char *Name,
                                           const void *Library, size_t Size) {
  Call C;
  C.require(Set, "Set");
  C.require(Name, "Name");
  StringRef Bytes = C.getBytes(Library, Size, "Library");
  return C.run([&](DxilResult &) {
    if (Error E = checkIsLibrary(Bytes))
      return addContext(Name, std::move(E));
    return Set->add(Name, Bytes);
  });
}

DxilResult *DXILPASSES_CALL dxilReplaceLibrary(DxilLibrarySet *Set,
                                               const char *Name,
                                               const void *Library,
                                               size_t Size) {
  Call C;
  C.require(Set, "Set");
  C.require(Name, "Name");
  StringRef Bytes = C.getBytes(Library, Size, "Library");
  return C.run([&](DxilResult &) {
    if (Error E = checkIsLibrary(Bytes))
      return addContext(Name, std::move(E));
    return Set->replace(Name, Bytes);
  });
}

DxilResult *DXILPASSES_CALL dxilRemoveLibrary(DxilLibrarySet *Set,
                                              const char *Name) {
  Call C;
  C.require(Set, "Set");
  C.require(Name, "Name");
  return C.run([&](DxilResult &) {
    return Set->forget(Name)
               ? Error::success()
               : makeError("there is no library named '{0}'", Name);
  });
}

static Expected<LinkCommand> parse(const LibrarySet &Set, ArrayRef<Word> Words,
                                   OptionHandler ForProgram = nullptr) {
  // No file is read or written, so no option has a use for a path.
  auto IsLibrary = [&](StringRef Word, StringRef Value) {
    return Set.has(Word.split(';').first) || Value.contains('/');
  };
  Expected<LinkCommand> Command =
      LinkCommand::parse(Words, {}, IsLibrary, ForProgram);
  if (Command)
    if (Error E = Command->checkComplete())
      return E;
  return Command;
}

static_assert(int(DxilOutputShader) == ContainerOutput &&
              int(DxilOutputListing) == ListingOutput &&
              int(DxilOutputHeader) == HeaderOutput &&
              int(DxilOutputReflection) == ReflectionOutput &&
              int(DxilOutputRootSignature) == RootSignatureOutput &&
              int(DxilOutputHash) == HashOutput &&
              int(DxilOutputPdb) == PdbOutput &&
              int(DxilOutputPdbName) == LinkOutputCount);

static void takeOutputs(LinkResult &Linked, DxilResult &Result) {
  for (LinkOutput Kind : getLinkOutputs())
    Result.setOutput(DxilOutput(Kind), std::move(Linked.Outputs[Kind]));
  Result.setOutput(DxilOutputPdbName, Linked.DebugName);
  Result.addWarnings(Linked.Warnings);
}

DxilResult *DXILPASSES_CALL dxilLink(DxilLibrarySet *Set,
                                     const char *const *Arguments,
                                     size_t NumArguments) {
  Call C;
  C.require(Set, "Set");
  WordList Words = C.getArguments(Arguments, NumArguments);
  return C.run([&](DxilResult &Result) -> Error {
    Expected<LinkCommand> Command = parse(*Set, Words);
    if (!Command)
      return Command.takeError();
    Expected<LinkResult> Linked = Set->link(Command->Request);
    if (!Linked)
      return Linked.takeError();
    takeOutputs(*Linked, Result);
    return Error::success();
  });
}

namespace {
/// Makes an item of each permutation.
class Permuter {
public:
  Permuter(LibrarySet &Set, const Permutations &All, DxilResult &Whole)
      : Set(Set), All(All), Whole(Whole), Counts(All),
        Axes(std::make_shared<std::vector<Axis>>(All.getAxes().vec())) {}

  Error run(unsigned Threads);

private:
  struct Outcome {
    StageResult Made;
    std::vector<Diagnostic> Errors;
    Fingerprint Shader;
    std::string ManifestEntry;
  };

  Outcome link(size_t Index) const;
  void conclude(size_t Index, Outcome &Out);
  void shareOutputs(size_t Index, Fingerprint Shader);
  void addOnce(DxilSeverity Severity, Diagnostic Problem, StringRef ItemName);

  LibrarySet &Set;
  const Permutations &All;

  // Only conclusions use the rest.
  DxilResult &Whole;
  Tally Counts;
  std::shared_ptr<const std::vector<Axis>> Axes;
  DenseMap<Fingerprint, size_t> FirstItems;
  DenseSet<Fingerprint> Reported;
  std::vector<std::string> Entries;
  size_t Failed = 0;
};
} // namespace

Permuter::Outcome Permuter::link(size_t Index) const {
  Outcome Out;
  Out.Errors = toDiagnostics(
      Set.link(All.getCommand(Index).Request).moveInto(Out.Made.Linked));
  if (!Out.Errors.empty())
    return Out;
  Out.Shader = All.identify(Out.Made.Linked);
  Out.ManifestEntry = Manifest::makeEntry(All, Index, Out.Shader, Out.Made);
  return Out;
}

void Permuter::shareOutputs(size_t Index, Fingerprint Shader) {
  const DxilResult &First =
      Whole.Items[FirstItems.try_emplace(Shader, Index).first->second];
  for (auto [Own, Earlier] : zip(Whole.Items[Index].Outputs, First.Outputs))
    if (Own && Earlier && *Own == *Earlier)
      Own = Earlier;
}

/// One mistake fails many permutations in the same words.
void Permuter::addOnce(DxilSeverity Severity, Diagnostic Problem,
                       StringRef ItemName) {
  if (!Reported.insert(getFingerprint(Problem.str())).second)
    return;
  if (!ItemName.empty())
    Problem.Context.insert(0, ItemName.str() + ": ");
  Whole.add(Severity, std::move(Problem));
}

void Permuter::conclude(size_t Index, Outcome &Out) {
  DxilResult &Item = Whole.Items[Index];
  Item.Name = All.describe(Index);
  Item.Axes = Axes;
  for (size_t OfAxis : seq(Axes->size()))
    Item.Choices.push_back(All.getChoice(Index, OfAxis));

  Failed += !Out.Errors.empty();
  if (!Failed) {
    for (std::string &Warning : Counts.add(Out.Shader, Out.Made))
      Out.Made.Linked.Warnings.push_back({std::move(Warning)});
    Entries.push_back(std::move(Out.ManifestEntry));
  }
  for (const Diagnostic &Warning : Out.Made.Linked.Warnings)
    addOnce(DxilSeverityWarning, Warning, Item.Name);
  for (const Diagnostic &Problem : Out.Errors) {
    addOnce(DxilSeverityError, Problem, Item.Name);
    Item.add(DxilSeverityError, Problem);
  }
  if (Item.Succeeded) {
    takeOutputs(Out.Made.Linked, Item);
    shareOutputs(Index, Out.Shader);
  }
}

Error Permuter::run(unsigned Threads) {
  Whole.Items.resize(All.size());
  runJobs(All.size(), Threads, /*Activity=*/"", [&](size_t Index) {
    return [this, Index, Out = link(Index)]() mutable {
      conclude(Index, Out);
      return std::string();
    };
  });
  if (Failed)
    return makeError("{0} of {1} permutations failed", Failed, All.size());
  Whole.setOutput(DxilOutputReport, Manifest::join(All, Entries));
  return Error::success();
}

static Error permute(LibrarySet &Set, ArrayRef<Word> Words,
                     DxilResult &Result) {
  unsigned Threads = 0;
  Expected<LinkCommand> Command =
      parse(Set, Words, [&](const opt::Arg &A, const Word &Typed) {
        if (!A.getOption().matches(link_options::OPT_j))
          return makeError("{0} is only for dxlink's own command line",
                           Typed.Text);
        return parseThreads(A.getValue()).moveInto(Threads);
      });
  if (!Command)
    return Command.takeError();
  Expected<Permutations> All =
      Permutations::createInMemory(std::move(*Command));
  if (!All)
    return All.takeError();
  return Permuter(Set, *All, Result).run(Threads);
}

DxilResult *DXILPASSES_CALL dxilPermute(DxilLibrarySet *Set,
                                        const char *const *Arguments,
                                        size_t NumArguments) {
  Call C;
  C.require(Set, "Set");
  WordList Words = C.getArguments(Arguments, NumArguments);
  return C.run(
      [&](DxilResult &Result) { return permute(*Set, Words, Result); });
}
