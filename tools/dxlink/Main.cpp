#include "Batch.h"
#include "Driver/LinkCache.h"
#include "Driver/Options/Tables.h"
#include "Driver/PathPattern.h"
#include "Driver/Tool.h"
#include "Driver/Workers.h"
#include "Host.h"
#include "Job.h"
#include "Permute.h"
#include "Support/Error.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace dxc;

constexpr StringLiteral Usage =
    R"(Links DXIL libraries into a shader or a library.

usage: dxlink -T PROFILE [-E ENTRY] "A;B"... [-Fo OUT] [OPTION]...
       dxlink ... --vary 'NAME=a;b'... -Fo 'out/{hash}.dxil' [--manifest FILE]
       dxlink --pipeline VS PS --out-dir FOLDER [OPTION]...
       dxlink --pipeline "A;B"... --stage PROFILE:ENTRY... --out-dir FOLDER
       dxlink --batch FILE [-j N] [OPTION]...
example: dxlink -T ps_6_6 -E uber material.dxil uber.dxil --set wet=0 -Fo dry.dxil

Options may start with / too, and @FILE stands for the arguments in FILE.
)";

namespace {
/// The options that are for the whole run.
struct Invocation {
  bool ShowsHelp = false, ShowsVersion = false;
  std::string Batch, Manifest, CacheFolder, CachePolicy;
  std::string Validator = sys::Process::GetEnv("DXC_LIBRARY").value_or("");
  unsigned Threads = 0;
  std::vector<std::string> ResponseFiles;

  Error apply(const opt::Arg &A);
};
} // namespace

Error Invocation::apply(const opt::Arg &A) {
  using namespace link_options;
  switch (A.getOption().getID()) {
  case OPT_help:
    ShowsHelp = true;
    break;
  case OPT_version:
    ShowsVersion = true;
    break;
  case OPT_batch:
    Batch = A.getValue();
    break;
  case OPT_manifest:
    Manifest = A.getValue();
    break;
  case OPT_cache:
    CacheFolder = A.getValue();
    break;
  case OPT_cache_policy:
    CachePolicy = A.getValue();
    break;
  case OPT_validator:
    Validator = A.getValue();
    break;
  case OPT_j:
    return parseThreads(A.getValue()).moveInto(Threads);
  case OPT_expanded:
    ResponseFiles.emplace_back(A.getValue());
    break;
  default:
    llvm_unreachable("an option in Link.td has no case");
  }
  return Error::success();
}

/// A response file may be a pipe, so dxlink-dynamic does not read it again.
static Expected<int> handOver(const char *Self, ArrayRef<Word> Words,
                              const Invocation &Run, StringSaver &Saver) {
  SmallVector<const char *, 16> Arguments;
  for (StringRef File : Run.ResponseFiles)
    Arguments.push_back(saveText(Saver, "--expanded=" + File));
  for (const Word &W : Words)
    Arguments.push_back(W.Text);
  return runSibling(Self, "dxlink-dynamic", Arguments, "the validator");
}

static Expected<std::unique_ptr<LinkCache>>
openCache(const char *Self, const Invocation &Run, const LinkRequest &Request) {
  if (Run.CacheFolder.empty())
    return nullptr;
  std::vector<std::string> Programs = {
      sys::fs::getMainExecutable(Self, reinterpret_cast<void *>(&openCache))};
  if (Request.Validator)
    Programs.push_back(Run.Validator);
  return LinkCache::open(Run.CacheFolder, Run.CachePolicy, Programs);
}

/// Makes a stage of each input. The result holds their bytes.
static Expected<std::vector<std::unique_ptr<MemoryBuffer>>>
readFinishedStages(LinkCommand &Command) {
  if (any_of(Command.Axes, [](const Axis &A) { return A.Library; }))
    return makeError("--vary-library is not for finished shaders\nnote: link "
                     "the stages from libraries, with --stage PROFILE:ENTRY");
  std::vector<std::unique_ptr<MemoryBuffer>> Files;
  for (const std::string &Path : Command.Request.Libraries) {
    if (Error E = readFile(Path).moveInto(Files.emplace_back()))
      return E;
    Command.Stages.push_back({Path, Files.back()->getBuffer()});
  }
  return Files;
}

/// The exit status.
static Expected<int> link(LibrarySet &Libraries, LinkCache *Cache,
                          LinkCommand Command, const Invocation &Run) {
  bool Varies = !Command.Axes.empty() || !Run.Manifest.empty();
  if (!Run.Batch.empty()) {
    if (Command.IsPipeline)
      return makeError("--batch cannot go with --pipeline\n"
                       "note: give each pipeline its own command");
    if (Varies)
      return makeError("--batch cannot go with --vary or --manifest\n"
                       "note: give each set of permutations its own command");
    if (Error E = runBatch(Libraries, Run.Batch, Command, Run.Threads))
      return E;
    return 0;
  }
  std::vector<std::unique_ptr<MemoryBuffer>> Finished;
  if (Command.IsPipeline && Command.Stages.empty())
    if (Error E = readFinishedStages(Command).moveInto(Finished))
      return E;
  if (Varies || Command.IsPipeline || any_of(Command.Paths, [](StringRef Path) {
        return Path.contains(HashField);
      })) {
    Expected<bool> Succeeded = runPermutations(
        Libraries, Cache, std::move(Command), Run.Manifest, Run.Threads);
    if (!Succeeded)
      return Succeeded.takeError();
    return !*Succeeded;
  }
  if (!is_contained(Command.Request.Wanted, true)) {
    Command.Request.Wanted[ListingOutput] = true;
    Command.Paths[ListingOutput] = "-";
  }
  std::string Messages;
  bool Succeeded = runJob(Libraries, Command, "", Messages);
  errs() << Messages;
  return !Succeeded;
}

/// The exit status.
static Expected<int> run(ArrayRef<const char *> Argv) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  Invocation Run;
  Run.ShowsHelp = Argv.size() == 1;
  Expected<WordList> Words =
      expandResponseFiles(toWords(Argv.drop_front()), Saver, Run.ResponseFiles);
  if (!Words)
    return Words.takeError();
  Expected<LinkCommand> Command = LinkCommand::parse(
      *Words, {}, isLibraryPath,
      [&](const opt::Arg &A, const Word &) { return Run.apply(A); });
  if (!Command)
    return Command.takeError();
  if (Run.ShowsHelp)
    printOptions(link_options::getTable(), outs() << Usage);
  else if (Run.ShowsVersion)
    printVersion(outs(), ProgramName);
  if (Run.ShowsHelp || Run.ShowsVersion)
    return 0;

  Command->CommandFiles = Run.ResponseFiles;
  if (!Run.Batch.empty())
    Command->CommandFiles.push_back(Run.Batch);
  std::optional<DxcValidator> Validator;
  if (!Run.Validator.empty() &&
      Command->Request.Container.Sign.value_or(true)) {
    if (!canLoadLibraries())
      return handOver(Argv[0], *Words, Run, Saver);
    if (Error E = DxcValidator::load(Run.Validator).moveInto(Validator))
      return E;
    Command->Request.Validator = &*Validator;
  }

  std::unique_ptr<LinkCache> Cache;
  if (Error E = openCache(Argv[0], Run, Command->Request).moveInto(Cache))
    return E;
  // Freeing the libraries would be a good part of a small link's time.
  auto *Libraries = new LibrarySet(readFile, Cache.get());
  BuryPointer(Libraries);
  Expected<int> Status =
      link(*Libraries, Cache.get(), std::move(*Command), Run);
  // The outputs are right without the cache.
  if (Error E = Cache ? Cache->close() : Error::success())
    printDiagnostic(errs(), ProgramName, "warning", toString(std::move(E)));
  return Status;
}

int main(int Argc, const char **Argv) {
  ToolScope Scope(Argc, Argv);
  Expected<int> Status = run(ArrayRef(Argv, Argc));
  return Status ? *Status : reportErrors(ProgramName, Status.takeError());
}
