#include "Permute.h"

#include "Driver/Manifest.h"
#include "Driver/Tally.h"
#include "Driver/Workers.h"
#include "Job.h"
#include "Support/Error.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <mutex>

using namespace llvm;
using namespace dxc;

namespace {
/// What a worker leaves of a permutation, for the part that goes in order.
struct Outcome {
  /// One, or one for each stage. Their outputs are gone, but for a PDB that is
  /// named by its hash.
  std::vector<StageResult> Results;
  SmallVector<Fingerprint, 2> Shaders;
  std::string ManifestEntry, Rule;
  std::vector<Diagnostic> Errors;
};

class Runner {
public:
  Runner(LibrarySet &Libraries, LinkCache *Cache, const Permutations &All,
         StringRef ManifestPath)
      : Libraries(Libraries), Pipelines(Libraries, Cache), All(All),
        Base(All.getBase()), ManifestPath(ManifestPath), Counts(All) {}

  Expected<bool> run(unsigned Threads);

private:
  bool claim(StringRef Path);
  bool hasRuleForEach() const {
    return !Base.DependencyFile.empty() && ManifestPath.empty();
  }
  bool isOnePipeline() const {
    return Base.IsPipeline && All.getAxes().empty();
  }
  Error store(SmallVectorImpl<OutputFile> &Files,
              const LinkCommand &Command) const;
  Error link(size_t Index, Outcome &Out);
  Error storePdb(size_t Index, size_t OfStage, const LinkResult &Result);
  void release(size_t Index);
  std::string conclude(size_t Index, Outcome &Out);
  Expected<bool> finish();

  LibrarySet &Libraries;
  PipelineLinker Pipelines;
  const Permutations &All;
  const LinkCommand &Base;
  StringRef ManifestPath;
  std::mutex Lock;
  /// The paths that are named by a hash, and have been written or are about to.
  DenseSet<Fingerprint> Claimed;

  // Only conclusions use the rest.
  Manifest Entries;
  Tally Counts;
  DenseSet<Fingerprint> Printed;
  std::string Rules, Messages;
  size_t Failed = 0;
};
} // namespace

static Error makeFolderFor(StringRef Path) {
  StringRef Folder = sys::path::parent_path(Path);
  if (Folder.empty() || sys::fs::exists(Folder))
    return Error::success();
  if (std::error_code Failure = sys::fs::create_directories(Folder))
    return makeError("{0}: cannot make the folder: {1}", Folder,
                     Failure.message());
  return Error::success();
}

static bool isUpToDate(const OutputFile &File) {
  sys::fs::file_status Status;
  if (File.IsAbsent || sys::fs::status(File.Path, Status) ||
      !sys::fs::is_regular_file(Status) ||
      Status.getSize() != File.Bytes.size())
    return false;
  auto Old = expectedToOptional(readFile(File.Path));
  return Old && (*Old)->getBuffer() == File.Bytes;
}

/// True the first time.
bool Runner::claim(StringRef Path) {
  std::scoped_lock Guard(Lock);
  return Claimed.insert(getFingerprint(Path)).second;
}

Error Runner::store(SmallVectorImpl<OutputFile> &Files,
                    const LinkCommand &Command) const {
  // The target of a rule must get newer than its inputs.
  if (!hasRuleForEach() && !isOnePipeline())
    erase_if(Files, isUpToDate);
  for (const OutputFile &File : Files)
    if (Error E = makeFolderFor(File.Path))
      return E;
  return writeOutputs(Files, Command);
}

Error Runner::link(size_t Index, Outcome &Out) {
  LinkCommand Command = All.getCommand(Index);
  if (Error E =
          Base.IsPipeline
              ? Pipelines.link(Command.getPipeline()).moveInto(Out.Results)
              : Libraries.link(Command.Request)
                    .moveInto(Out.Results.emplace_back().Linked))
    return E;

  // The stages of a pipeline fit only each other, so they are written together.
  SmallVector<OutputFile, 2> Files;
  for (auto [OfStage, Result] : enumerate(Out.Results)) {
    std::string Hash =
        toText(Out.Shaders.emplace_back(All.identify(Result.Linked)));
    for (LinkOutput Kind : getLinkOutputs())
      Command.Paths[Kind] = All.getPath(Index, OfStage, Kind, Hash);
    if (hasRuleForEach())
      Out.Rule += makeDependencyRule(Command);
    for (LinkOutput Kind : getLinkOutputs())
      if (All.isNamedByHash(Kind) &&
          (Kind == PdbOutput || !claim(Command.Paths[Kind])))
        Command.Paths[Kind].clear();
    append_range(Files, listOutputs(Command, Result.Linked));
  }
  if (!ManifestPath.empty())
    Out.ManifestEntry =
        Manifest::makeEntry(All, Index, Out.Shaders, Out.Results);

  Error E = store(Files, Command);
  for (StageResult &Result : Out.Results)
    for (LinkOutput Kind : getLinkOutputs())
      if (Kind != PdbOutput || !All.isNamedByHash(Kind))
        std::string().swap(Result.Linked.Outputs[Kind]);
  return E;
}

/// Equal programs may have different PDBs. The first one is kept.
Error Runner::storePdb(size_t Index, size_t OfStage, const LinkResult &Result) {
  if (Result.Outputs[PdbOutput].empty())
    return Error::success();
  SmallVector<OutputFile, 1> Files = {
      {All.getPath(Index, OfStage, PdbOutput, "") + Result.DebugName,
       Result.Outputs[PdbOutput]}};
  return claim(Files[0].Path) ? store(Files, Base) : Error::success();
}

/// The slowest axis does not come back to a library.
void Runner::release(size_t Index) {
  if (!All.getAxes().empty() && All.getAxes().front().Library &&
      (Index + 1) % All.getStride(0) == 0)
    Libraries.forget(All.getValue(Index, 0));
}

std::string Runner::conclude(size_t Index, Outcome &Out) {
  release(Index);
  std::vector<Diagnostic> Warnings;
  for (auto [OfStage, Result] : enumerate(Out.Results)) {
    append_range(Out.Errors,
                 toDiagnostics(storePdb(Index, OfStage, Result.Linked)));
    append_range(Warnings, Result.Linked.Warnings);
  }
  Failed += !Out.Errors.empty();
  if (!Failed) {
    for (auto [Shader, Result] : zip(Out.Shaders, Out.Results))
      for (std::string &Warning : Counts.add(Shader, Result))
        Warnings.push_back({std::move(Warning)});
    if (!ManifestPath.empty())
      Entries.add(Out.ManifestEntry);
  }
  if (Out.Errors.empty())
    Rules += Out.Rule;

  // One mistake fails many permutations in the same words.
  std::string Text;
  auto Print = [&](StringRef Severity, ArrayRef<Diagnostic> List) {
    for (const Diagnostic &Problem : List)
      if (std::string Message = Problem.str();
          Printed.insert(getFingerprint(Message)).second)
        printMessage(Severity,
                     All.getAxes().empty() ? "" : All.describe(Index) + ": ",
                     Message, Text);
  };
  Print("warning", Warnings);
  Print("error", Out.Errors);
  if (!Base.ErrorFile.empty())
    Messages += Text;
  if (isOnePipeline() && !Failed)
    for (auto [Stage, Result] : zip(Base.Stages, Out.Results))
      printMessage(Stage.Name, "", Result.describeSavings(), Text);
  return Text;
}

Expected<bool> Runner::finish() {
  if (!ManifestPath.empty())
    Rules = makeDependencyRule(ManifestPath, All.getInputs());
  SmallVector<OutputFile, 2> Files = {{Base.ErrorFile, Messages},
                                      {Base.DependencyFile, Rules}};
  erase_if(Files, [](const OutputFile &File) { return File.Path.empty(); });
  if (Error E = writeOutputs(Files, Base))
    return E;
  if (Failed && isOnePipeline())
    return false;
  if (Failed)
    return makeError("{0} of {1} permutations failed", Failed, All.size());
  // The manifest comes last, as a build takes it to mean success.
  if (Error E = ManifestPath.empty() ? Error::success() : Entries.commit())
    return E;
  if (!isOnePipeline())
    errs() << ProgramName << ": " << Counts.describe() << '\n';
  return true;
}

Expected<bool> Runner::run(unsigned Threads) {
  for (StringRef Path : {ManifestPath, StringRef(Base.DependencyFile),
                         StringRef(Base.ErrorFile)})
    if (Error E = makeFolderFor(Path))
      return E;
  if (!ManifestPath.empty()) {
    if (Error E = checkNotInput(ManifestPath, All.getInputs()))
      return E;
    if (Error E = Entries.open(All, ManifestPath))
      return E;
  }
  runJobs(All.size(), Threads, "linking", [&](size_t Index) {
    Outcome Out;
    Out.Errors = toDiagnostics(link(Index, Out));
    return [this, Index, Out = std::move(Out)]() mutable {
      return conclude(Index, Out);
    };
  });
  return finish();
}

Expected<bool> dxc::runPermutations(LibrarySet &Libraries, LinkCache *Cache,
                                    LinkCommand Command, StringRef ManifestPath,
                                    unsigned Threads) {
  Expected<Permutations> All =
      Permutations::create(std::move(Command), ManifestPath);
  if (!All)
    return All.takeError();
  return Runner(Libraries, Cache, *All, ManifestPath).run(Threads);
}
