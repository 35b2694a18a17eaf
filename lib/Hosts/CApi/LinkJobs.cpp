// Sets of libraries, and the jobs of dxlink.
#include "Driver/LibraryCheck.h"
#include "Driver/Options/Tables.h"
#include "Driver/Workers.h"
#include "Hosts/CApi/Job.h"
#include "Hosts/CApi/LinkResults.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::capi;

struct DxilLibrarySet : LibrarySet {};

DxilLibrarySet *DXILPASSES_CALL dxilCreateLibrarySet() {
  return new DxilLibrarySet;
}

void DXILPASSES_CALL dxilDestroyLibrarySet(DxilLibrarySet *Set) { delete Set; }

static DxilResult *store(Error (LibrarySet::*How)(StringRef, StringRef),
                         DxilLibrarySet *Set, const char *Name,
                         const void *Library, size_t Size) {
  Call C;
  C.require(Set, "Set");
  C.require(Name, "Name");
  StringRef Bytes = C.getBytes(Library, Size, "Library");
  return C.run([&](DxilResult &) {
    if (Error E = checkIsLibrary(Bytes))
      return addContext(Name, std::move(E));
    return (Set->*How)(Name, Bytes);
  });
}

DxilResult *DXILPASSES_CALL dxilAddLibrary(DxilLibrarySet *Set,
                                           const char *Name,
                                           const void *Library, size_t Size) {
  return store(&LibrarySet::add, Set, Name, Library, Size);
}

DxilResult *DXILPASSES_CALL dxilReplaceLibrary(DxilLibrarySet *Set,
                                               const char *Name,
                                               const void *Library,
                                               size_t Size) {
  return store(&LibrarySet::replace, Set, Name, Library, Size);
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
                                   LinkCommand Defaults = {},
                                   OptionHandler ForProgram = nullptr) {
  // No file is read or written, so no option has a use for a path.
  auto IsLibrary = [&](StringRef Word, StringRef Value) {
    return Set.has(Word.split(';').first) || Value.contains('/');
  };
  Expected<LinkCommand> Command =
      LinkCommand::parse(Words, std::move(Defaults), IsLibrary, ForProgram);
  if (Command)
    if (Error E = Command->checkComplete())
      return E;
  return Command;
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
    takeShader(*Linked, Result);
    return Error::success();
  });
}

static Error linkPipeline(LibrarySet &Set, LinkCommand Command,
                          DxilResult &Result) {
  // The one permutation has a name for the PDB of each stage.
  Expected<Permutations> One = Permutations::createInMemory(std::move(Command));
  if (!One)
    return One.takeError();
  PipelineRequest Request = One->getCommand(0).getPipeline();
  Expected<std::vector<StageResult>> Linked = PipelineLinker(Set).link(Request);
  if (!Linked)
    return Linked.takeError();
  takeStages(Request.Stages, *Linked, Result);
  return Error::success();
}

static Expected<LinkCommand> parsePipeline(const LibrarySet &Set,
                                           ArrayRef<Word> Words) {
  LinkCommand Defaults;
  Defaults.IsPipeline = true;
  return parse(Set, Words, std::move(Defaults));
}

DxilResult *DXILPASSES_CALL dxilLinkPipeline(DxilLibrarySet *Set,
                                             const char *const *Arguments,
                                             size_t NumArguments) {
  Call C;
  C.require(Set, "Set");
  WordList Words = C.getArguments(Arguments, NumArguments);
  return C.run([&](DxilResult &Result) -> Error {
    Expected<LinkCommand> Command = parsePipeline(*Set, Words);
    if (!Command)
      return Command.takeError();
    return linkPipeline(*Set, std::move(*Command), Result);
  });
}

DxilResult *DXILPASSES_CALL dxilOptimizePipeline(const DxilInput *Stages,
                                                 size_t NumStages,
                                                 const char *const *Arguments,
                                                 size_t NumArguments) {
  Call C;
  std::vector<Call::Input> Inputs = C.getShaders(Stages, NumStages, "Stages");
  WordList Words = C.getArguments(Arguments, NumArguments);
  return C.run([&](DxilResult &Result) -> Error {
    LibrarySet None;
    Expected<LinkCommand> Command = parsePipeline(None, Words);
    if (!Command)
      return Command.takeError();
    if (!Command->Stages.empty() || !Command->Request.Libraries.empty())
      return makeError("libraries and --stage are not for finished shaders\n"
                       "note: dxilLinkPipeline takes them");
    for (const Call::Input &Each : Inputs)
      Command->Stages.push_back({Each.Name.str(), Each.Bytes});
    return linkPipeline(None, std::move(*Command), Result);
  });
}

static Error permute(LibrarySet &Set, ArrayRef<Word> Words,
                     DxilResult &Result) {
  unsigned Threads = 0;
  Expected<LinkCommand> Command =
      parse(Set, Words, {}, [&](const opt::Arg &A, const Word &Typed) {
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
  return linkPermutations(Set, *All, Threads, Result);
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
