// Runs dxlink --vary, and writes no output. A job's file, if it has one, is an
// entry of the cache after its checksum, and stands for each result.
#include "Jobs.h"
#include "Oracles.h"
#include "Targets.h"

#include "Driver/LinkCache.h"
#include "Driver/Manifest.h"
#include "Driver/Tally.h"
#include "DxilContainer/ByteWriter.h"
#include "Support/Files.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::fuzz;

constexpr size_t MostLinked = 4, MostListed = 256;

using Results = std::vector<StageResult>;

namespace {
/// A cache with one entry, in a temporary folder.
class SmallCache {
public:
  SmallCache() {
    requireSuccess(
        errorCodeToError(sys::fs::createUniqueDirectory("dxfuzz", Folder)));
    Cache = cantFail(LinkCache::open(Folder, "", {}));
    Cache->store(Key, LinkResult());
    std::error_code Failure;
    Path = sys::fs::directory_iterator(Folder, Failure)->path();
  }
  ~SmallCache() { std::ignore = sys::fs::remove_directories(Folder); }

  /// The entry of \p Stored, without its checksum.
  std::string encode(const Permutations &All, const Results &Stored) {
    if (All.getBase().IsPipeline)
      Cache->store(Key, Stored);
    else
      Cache->store(Key, Stored.front().Linked);
    return cantFail(readFile(Path))->getBuffer().substr(sizeof(uint64_t)).str();
  }

  std::optional<Results> decode(const Permutations &All, StringRef Entry,
                                uint64_t Checksum) {
    cantFail(writeFile(Path, ByteWriter().u64(Checksum).bytes(Entry).str()));
    if (All.getBase().IsPipeline)
      return Cache->find(Key, All.countStages());
    if (std::optional<LinkResult> Found = Cache->find(Key))
      return Results{{std::move(*Found)}};
    return std::nullopt;
  }

private:
  static constexpr StringLiteral Key = "key";
  SmallString<128> Folder;
  std::string Path;
  std::unique_ptr<LinkCache> Cache;
};
} // namespace

static SmallCache &getCache() {
  static SmallCache Cache;
  return Cache;
}

static std::optional<Results> readEntry(const Permutations &All,
                                        StringRef Entry) {
  uint64_t Checksum = xxh3_64bits(Entry);
  require(!getCache().decode(All, Entry, Checksum + 1),
          "the cache believed an entry with a wrong checksum");
  std::optional<Results> Found = getCache().decode(All, Entry, Checksum);
  require(!Found || getCache().encode(All, *Found) == Entry,
          "the cache believed an entry that it would not write");
  return Found;
}

static std::optional<Results> link(const Permutations &All, size_t Index) {
  static const StringMap<std::string> Known = {
      {"members", loadFile("DxilLinker/Inputs/members.dxil")},
      {"switches", loadFile("DxilLinker/Inputs/switches.dxil")},
      {"rooted", loadFile("DxilLinker/Inputs/rooted.dxil")},
      {"sky", loadFile("DxilLinker/Inputs/sky.dxil")},
      {"a/sky.lib", loadFile("DxilLinker/Inputs/sky.dxil")},
      {"color", loadFile("Inputs/link/debuginfo/color.dxil")},
      {"taa", loadFile("Inputs/link/debuginfo/taa.dxil")},
      {"terrain", loadFile("../examples/terrain.dxil")}};
  LibrarySet Libraries;
  for (const auto &[Name, Bytes] : Known)
    cantFail(Libraries.add(Name, Bytes));
  LinkCommand Command = All.getCommand(Index);
  Command.Request.Check = false;
  if (Command.IsPipeline)
    return expectedToOptional(
        PipelineLinker(Libraries).link(Command.getPipeline()));
  if (auto Linked = expectedToOptional(Libraries.link(Command.Request)))
    return Results{{std::move(*Linked)}};
  return std::nullopt;
}

static std::optional<Permutations> parse(const Job &Given) {
  auto Command = expectedToOptional(Given.parseLinkCommand());
  if (!Command)
    return std::nullopt;
  // Too many to list here, unless they are so many that they are refused.
  uint64_t Count = 1;
  for (const Axis &A : Command->Axes)
    Count = SaturatingMultiply<uint64_t>(Count, A.Values.size());
  if (Count > MostListed && Count <= MaxPermutations)
    return std::nullopt;
  return expectedToOptional(
      Permutations::create(std::move(*Command), "manifest"));
}

static void requireOwnPaths(const Permutations &All) {
  StringSet<> Seen;
  for (LinkOutput Kind : getLinkOutputs()) {
    StringRef Pattern = All.getBase().Paths[Kind];
    if (Pattern.empty() || All.isNamedByHash(Kind))
      continue;
    size_t Depth = count(All.getPath(0, 0, Kind, ""), '/');
    for (size_t Index : seq(All.size()))
      for (size_t OfStage : seq(All.countStages())) {
        std::string Path = All.getPath(Index, OfStage, Kind, "");
        require(Seen.insert(Path).second, "two outputs share " + Path);
        require(size_t(count(Path, '/')) == Depth,
                "a value made a folder in " + Path);
      }
  }
}

bool fuzz::runPermutations(StringRef Input) {
  Job Given = Job::parse(Input);
  std::optional<Permutations> All = parse(Given);
  if (!All)
    return false;
  requireOwnPaths(*All);

  Tally Counts(*All);
  std::vector<std::string> Entries;
  std::optional<Results> Linked;
  if (!Given.Files.empty())
    Linked = readEntry(*All, Given.Files.front());
  for (size_t Index : seq(std::min(All->size(), MostLinked))) {
    if (Given.Files.empty())
      Linked = link(*All, Index);
    if (!Linked)
      return false;
    SmallVector<Fingerprint, 2> Shaders;
    for (const StageResult &Result : *Linked) {
      Counts.add(Shaders.emplace_back(All->identify(Result.Linked)), Result);
      nulls() << Result.describeSavings();
    }
    Entries.push_back(Manifest::makeEntry(*All, Index, Shaders, *Linked));
  }
  requireJson(Manifest::join(*All, Entries));
  if (Entries.size() == All->size())
    nulls() << Counts.describe();
  return true;
}

std::vector<std::string> fuzz::makePermutationSeeds() {
  constexpr size_t KeptOfOutput = 4;
  std::vector<std::string> Seeds;
  for (Job &Each : loadJobs("permutations.jobs")) {
    Seeds.push_back(Each.write());
    std::optional<Permutations> All = parse(Each);
    std::optional<Results> Linked = All ? link(*All, 0) : std::nullopt;
    require(Linked.has_value(), "a seed does not link:" + Each.Command);
    // The cache does not look into these, so changes to them would be lost.
    for (StageResult &Result : *Linked)
      for (std::string &Output : Result.Linked.Outputs)
        Output = Output.substr(0, KeptOfOutput);
    Each.Files = {getCache().encode(*All, *Linked)};
    Seeds.push_back(Each.write());
  }
  return Seeds;
}
