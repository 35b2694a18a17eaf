#include "Hosts/CApi/LinkResults.h"
#include "Driver/Manifest.h"
#include "Driver/Tally.h"
#include "Driver/Workers.h"
#include "Support/Error.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::capi;

static_assert(int(DxilOutputShader) == ContainerOutput &&
              int(DxilOutputListing) == ListingOutput &&
              int(DxilOutputHeader) == HeaderOutput &&
              int(DxilOutputReflection) == ReflectionOutput &&
              int(DxilOutputRootSignature) == RootSignatureOutput &&
              int(DxilOutputHash) == HashOutput &&
              int(DxilOutputPdb) == PdbOutput &&
              int(DxilOutputPdbName) == LinkOutputCount);

void capi::takeShader(LinkResult &Linked, DxilResult &Result) {
  for (LinkOutput Kind : getLinkOutputs())
    Result.setOutput(DxilOutput(Kind), std::move(Linked.Outputs[Kind]));
  Result.setOutput(DxilOutputPdbName, Linked.DebugName);
  Result.addWarnings(Linked.Warnings);
}

void capi::takeStages(ArrayRef<StageRequest> Stages,
                      MutableArrayRef<StageResult> Linked, DxilResult &Result) {
  for (auto [Stage, Made] : zip_equal(Stages, Linked)) {
    DxilResult &Item = Result.Items.emplace_back();
    Item.Name = Stage.Name;
    Item.setOutput(DxilOutputLog, Made.describeSavings());
    takeShader(Made.Linked, Item);
    Result.addWarnings(Made.Linked.Warnings);
  }
}

namespace {
class Permuter {
public:
  Permuter(LibrarySet &Set, const Permutations &All, DxilResult &Whole)
      : Set(Set), Pipelines(Set), All(All), Whole(Whole), Counts(All),
        Axes(std::make_shared<std::vector<Axis>>(All.getAxes().vec())) {}

  Error run(unsigned Threads);

private:
  struct Outcome {
    /// One, or one for each stage.
    std::vector<StageResult> Made;
    SmallVector<Fingerprint, 2> Shaders;
    std::vector<Diagnostic> Errors;
    std::string ManifestEntry;
  };

  Outcome link(size_t Index);
  void conclude(size_t Index, Outcome &Out);
  void take(Outcome &Out, DxilResult &Item);
  void shareOutputs(Fingerprint Shader, DxilResult &Item);
  void addOnce(DxilSeverity Severity, Diagnostic Problem, StringRef ItemName);

  LibrarySet &Set;
  PipelineLinker Pipelines;
  const Permutations &All;

  // Only conclusions use the rest.
  DxilResult &Whole;
  Tally Counts;
  std::shared_ptr<const std::vector<Axis>> Axes;
  DenseMap<Fingerprint, const DxilResult *> FirstItems;
  DenseSet<Fingerprint> Reported;
  std::vector<std::string> Entries;
  size_t Failed = 0;
};
} // namespace

Permuter::Outcome Permuter::link(size_t Index) {
  Outcome Out;
  LinkCommand Command = All.getCommand(Index);
  Out.Errors = toDiagnostics(
      Command.IsPipeline
          ? Pipelines.link(Command.getPipeline()).moveInto(Out.Made)
          : Set.link(Command.Request).moveInto(Out.Made.emplace_back().Linked));
  if (!Out.Errors.empty())
    return Out;
  for (const StageResult &Each : Out.Made)
    Out.Shaders.push_back(All.identify(Each.Linked));
  Out.ManifestEntry = Manifest::makeEntry(All, Index, Out.Shaders, Out.Made);
  return Out;
}

void Permuter::shareOutputs(Fingerprint Shader, DxilResult &Item) {
  const DxilResult &First =
      *FirstItems.try_emplace(Shader, &Item).first->second;
  for (auto [Own, Earlier] : zip(Item.Outputs, First.Outputs))
    if (Own && Earlier && *Own == *Earlier)
      Own = Earlier;
}

void Permuter::take(Outcome &Out, DxilResult &Item) {
  if (!All.getBase().IsPipeline) {
    takeShader(Out.Made.front().Linked, Item);
    return shareOutputs(Out.Shaders.front(), Item);
  }
  takeStages(All.getBase().Stages, Out.Made, Item);
  for (auto [Shader, Stage] : zip_equal(Out.Shaders, Item.Items))
    shareOutputs(Shader, Stage);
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
    for (auto [Shader, Made] : zip_equal(Out.Shaders, Out.Made))
      for (std::string &Warning : Counts.add(Shader, Made))
        Made.Linked.Warnings.push_back({std::move(Warning)});
    Entries.push_back(std::move(Out.ManifestEntry));
  }
  for (const StageResult &Made : Out.Made)
    for (const Diagnostic &Warning : Made.Linked.Warnings)
      addOnce(DxilSeverityWarning, Warning, Item.Name);
  for (const Diagnostic &Problem : Out.Errors) {
    addOnce(DxilSeverityError, Problem, Item.Name);
    Item.add(DxilSeverityError, Problem);
  }
  if (Item.Succeeded)
    take(Out, Item);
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

Error capi::linkPermutations(LibrarySet &Set, const Permutations &All,
                             unsigned Threads, DxilResult &Result) {
  return Permuter(Set, All, Result).run(Threads);
}
