#include "Driver/Link.h"

#include "DXIL/Diagnostics.h"
#include "DXIL/ImportedForm.h"
#include "Driver/Compare.h"
#include "Driver/CompileFlags.h"
#include "Driver/LinkCache.h"
#include "Driver/LinkOutputs.h"
#include "DxilAnalysis/UpdateMetadata.h"
#include "DxilIO/Parts/CarriedParts.h"
#include "DxilLinAlg/Emulate/Emulate.h"
#include "DxilLinker/Linker.h"
#include "Support/Error.h"
#include "Support/FatalErrors.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Endian.h"

#include <atomic>
#include <map>
#include <mutex>

using namespace llvm;
using namespace dxc;

namespace {
/// A result that is worked out once and asked for many times.
template <typename T> struct Cached {
  std::unique_ptr<T> Value;
  std::string Problem;

  Expected<T &> get(function_ref<Expected<std::unique_ptr<T>>()> Make) {
    if (!Value && Problem.empty())
      Problem = toString(Make().moveInto(Value));
    if (!Value)
      return makeError("{0}", Problem);
    return *Value;
  }
};

struct LibraryFile {
  std::mutex Lock;
  Cached<MemoryBuffer> Bytes;
  /// Only for a cache.
  std::optional<Fingerprint> Content;
  std::atomic<bool> IsForgotten = false;
};

/// Their bytes are there, and do not change.
using LoadedFiles = SmallVector<std::shared_ptr<LibraryFile>, 4>;

/// A context, and the libraries that have been read into it.
struct Session {
  /// A context never frees its constants and metadata, so it serves this many.
  static constexpr unsigned MostLinks = 512;

  Session() {
    Context.setDiscardValueNames(true);
    // An instruction's attachments are written in the order of their kinds.
    for (StringRef Kind : {PreciseAttachment, NonUniformAttachment})
      Context.getMDKindID(Kind);
  }

  LLVMContext Context;
  /// By file, and whether its vectors are split.
  std::map<std::pair<std::shared_ptr<LibraryFile>, bool>, Cached<Library>>
      Libraries;
  Linker Links;
  /// The next link frees it, so that a program with only one never does.
  std::unique_ptr<Module> LastLinked;
  unsigned Count = 0;
};
} // namespace

struct LibrarySet::State {
  std::shared_ptr<LibraryFile> getFile(StringRef Name);
  /// With Lock held. A link that names a missing library leaves an empty file.
  LibraryFile *findLoaded(StringRef Name) const;
  std::unique_ptr<Session> takeSession();
  Expected<LoadedFiles> load(ArrayRef<std::string> Names);
  Expected<LinkResult> link(const LinkRequest &Request,
                            const LoadedFiles &Inputs);
  Expected<LinkResult> linkAndCheck(const LinkRequest &Request,
                                    const LoadedFiles &Inputs);
  Expected<LinkResult> findOrLink(const LinkRequest &Request);

  Loader Load;
  LinkCache *Cache = nullptr;
  ValidShaders Valid;
  std::mutex Lock;
  StringMap<std::shared_ptr<LibraryFile>> Files;
  std::vector<std::unique_ptr<Session>> Idle;
};

LibrarySet::LibrarySet(Loader Load, LinkCache *Cache)
    : Shared(std::make_unique<State>()) {
  Shared->Load = std::move(Load);
  Shared->Cache = Cache;
}

LibrarySet::~LibrarySet() = default;

std::shared_ptr<LibraryFile> LibrarySet::State::getFile(StringRef Name) {
  std::scoped_lock Guard(Lock);
  std::shared_ptr<LibraryFile> &File = Files[Name];
  if (!File)
    File = std::make_shared<LibraryFile>();
  return File;
}

LibraryFile *LibrarySet::State::findLoaded(StringRef Name) const {
  std::shared_ptr<LibraryFile> File = Files.lookup(Name);
  if (!File)
    return nullptr;
  std::scoped_lock Guard(File->Lock);
  return File->Bytes.Value ? File.get() : nullptr;
}

Error LibrarySet::add(StringRef Name, StringRef Bytes) {
  std::shared_ptr<LibraryFile> File = Shared->getFile(Name);
  std::scoped_lock Guard(File->Lock);
  if (File->Bytes.Value)
    return makeError("there is a library named '{0}' already", Name);
  File->Bytes.Value = MemoryBuffer::getMemBufferCopy(Bytes, Name);
  return Error::success();
}

bool LibrarySet::has(StringRef Name) const {
  std::scoped_lock Guard(Shared->Lock);
  return Shared->findLoaded(Name) != nullptr;
}

Error LibrarySet::replace(StringRef Name, StringRef Bytes) {
  auto New = std::make_shared<LibraryFile>();
  New->Bytes.Value = MemoryBuffer::getMemBufferCopy(Bytes, Name);
  std::scoped_lock Guard(Shared->Lock);
  LibraryFile *Old = Shared->findLoaded(Name);
  if (!Old)
    return makeError("there is no library named '{0}'", Name);
  Old->IsForgotten = true;
  Shared->Files[Name] = std::move(New);
  return Error::success();
}

bool LibrarySet::forget(StringRef Name) {
  std::scoped_lock Guard(Shared->Lock);
  LibraryFile *Old = Shared->findLoaded(Name);
  if (Old) {
    Old->IsForgotten = true;
    Shared->Files.erase(Name);
  }
  return Old != nullptr;
}

std::unique_ptr<Session> LibrarySet::State::takeSession() {
  std::unique_ptr<Session> Own;
  {
    std::scoped_lock Guard(Lock);
    if (!Idle.empty()) {
      Own = std::move(Idle.back());
      Idle.pop_back();
    }
  }
  if (!Own || ++Own->Count == Session::MostLinks)
    return std::make_unique<Session>();
  Own->LastLinked.reset();
  for (auto It = Own->Libraries.begin(); It != Own->Libraries.end();)
    if (It->first.first->IsForgotten) {
      Own->Links.forget();
      It = Own->Libraries.erase(It);
    } else {
      ++It;
    }
  return Own;
}

/// A DXC's version is that of its validator; VERS starts with its two numbers.
static VersionTuple getCompilersValidator(const CarriedParts &Carried) {
  const Part *Version = Carried.find(CompilerVersionPart);
  if (!Version || Version->Bytes.size() < 2 * sizeof(uint16_t))
    return {};
  const char *Numbers = Version->Bytes.data();
  return std::min(
      VersionTuple(support::endian::read16le(Numbers),
                   support::endian::read16le(Numbers + sizeof(uint16_t))),
      VersionTuple(1, ShaderModel::NewestMinor));
}

static Expected<std::unique_ptr<Library>> readLibrary(StringRef Name,
                                                      StringRef Bytes,
                                                      LLVMContext &Context,
                                                      bool SplitsVectors) {
  if (!looksLikeContainer(Bytes))
    return makeError("{0}: this is not a compiled library\n"
                     "note: dxc -T lib_6_x -Fo makes one of HLSL, and dxopt "
                     "--emit=container of bitcode or text",
                     Name);
  auto M = readLazyContainerModule(Bytes, Context);
  if (!M)
    return addContext(Name, M.takeError());
  auto L = Library::create(Name, std::move(*M), SplitsVectors);
  if (!L)
    return L;
  Library &Read = **L;
  CarriedParts Carried = cantFail(CarriedParts::read(*Read.M));
  if (Read.Validator.getMajor() == 0)
    Read.Validator = getCompilersValidator(Carried);
  Read.IsStripped = !Read.Info.Model.isOffline() &&
                    !Carried.Layout->ReflectionPart &&
                    !Carried.Layout->ReflectionInProgram;
  return L;
}

Expected<LoadedFiles> LibrarySet::State::load(ArrayRef<std::string> Names) {
  LoadedFiles Loaded;
  for (StringRef Name : Names) {
    LibraryFile &File = *Loaded.emplace_back(getFile(Name));
    std::scoped_lock Guard(File.Lock);
    Expected<MemoryBuffer &> Bytes =
        File.Bytes.get([&]() -> Expected<std::unique_ptr<MemoryBuffer>> {
          if (!Load)
            return makeError("there is no library named '{0}'", Name);
          return Load(Name);
        });
    if (!Bytes)
      return Bytes.takeError();
    if (Cache && !File.Content)
      File.Content = getFingerprint(Bytes->getBuffer());
  }
  return Loaded;
}

/// The VERS part that all of \p Libraries agree on, if any has one. Only one
/// version of DXC is sure to pass arguments in one way.
static Expected<std::optional<Part>>
getCompilerVersion(ArrayRef<Library *> Libraries) {
  std::optional<Part> Version;
  const Library *First = nullptr;
  for (const Library *L : Libraries) {
    CarriedParts Carried = cantFail(CarriedParts::read(*L->M));
    const Part *Own = Carried.find(CompilerVersionPart);
    if (Own && Version && Own->Bytes != Version->Bytes)
      return makeError("{0} and {1} come from different versions of DXC\n"
                       "note: compile all libraries with one version",
                       First->Name, L->Name);
    if (Own && !Version)
      std::tie(Version, First) = std::pair(*Own, L);
  }
  return Version;
}

static Expected<LinkedModule> linkAndEmulate(Linker &Links,
                                             ArrayRef<Library *> Libraries,
                                             const LinkRequest &Request,
                                             bool Verify) {
  LinkOptions Options = Request.Options;
  if (!Request.EmulateLinAlg && Request.EmulatedMinor)
    return makeError("--shader-model is only for --emulate-linalg");
  if (!Request.EmulateLinAlg)
    return Links.link(Libraries, Options, Verify);
  unsigned Minor =
      std::min(Options.Target.Minor,
               Request.EmulatedMinor.value_or(NewestEmulatedMinor));
  if (Minor < OldestEmulatedMinor)
    return makeError(
        "--emulate-linalg needs a target of shader model 6.{0} or later",
        OldestEmulatedMinor);
  std::optional<VersionTuple> Validator = std::exchange(Options.Validator, {});
  if (Validator && Validator->getMajor() != 0 &&
      (*Validator < VersionTuple(1, Minor) ||
       *Validator > VersionTuple(1, ShaderModel::NewestMinor)))
    return makeError(
        "shader model 6.{0} needs a validator version from 1.{0} to 1.{1}",
        Minor, ShaderModel::NewestMinor);
  Options.Target.Minor =
      std::max(Options.Target.Minor, ShaderModel::NewestMinor);

  Expected<LinkedModule> Linked = Links.link(Libraries, Options, Verify);
  if (!Linked)
    return Linked;
  Module &M = *Linked->Module;
  DiagnosticCollector Diagnostics(M.getContext());
  Error Failure = emulateForModel(M, Minor).takeError();
  if (Error E = joinErrors(Diagnostics.takeErrors(), std::move(Failure)))
    return E;
  append_range(Linked->Warnings, Diagnostics.takeWarnings());
  if (Validator && !Options.Target.isOffline()) {
    setValidatorVersion(M, *Validator);
    if (Error E = updateMetadata(M).takeError())
      return E;
  }
  return Linked;
}

static Expected<LinkResult> linkAndWrite(Session &Own, ValidShaders &Valid,
                                         ArrayRef<Library *> Libraries,
                                         const LinkRequest &Request) {
  Expected<std::optional<Part>> Version = getCompilerVersion(Libraries);
  if (!Version)
    return Version.takeError();
  bool Verify = Request.Container.Sign.value_or(true);
  Expected<LinkedModule> Linked =
      linkAndEmulate(Own.Links, Libraries, Request, Verify);
  if (!Linked)
    return Linked.takeError();
  ShaderModel Target = Request.Options.Target;
  VersionTuple Validator = cantFail(getValidatorVersion(*Linked->Module));
  if (*Version && Target.isLibrary() &&
      (Validator.getMajor() == 0 || Validator >= VersionTuple(1, 8)))
    CarriedParts{std::nullopt, {**Version}}.write(*Linked->Module);

  LinkResult Result;
  if (!Request.HidesWarnings)
    Result.Warnings = std::move(Linked->Warnings);
  if (Request.WarningsAreErrors)
    if (Error E = promoteWarnings(Result.Warnings))
      return E;
  if (auto Warning = checkCompileFlags(Request, Libraries, *Linked->Module))
    Result.Warnings.push_back({std::move(*Warning)});
  if (Error E = makeOutputs(*Linked, Request, Valid, Result))
    return E;
  Own.LastLinked = std::move(Linked->Module);
  return Result;
}

Expected<LinkResult> LibrarySet::State::link(const LinkRequest &Request,
                                             const LoadedFiles &Inputs) {
  std::unique_ptr<Session> Own = takeSession();
  scope_exit GiveBack([&] {
    std::scoped_lock Guard(Lock);
    Idle.push_back(std::move(Own));
  });
  // For any step that reports an error without collecting it.
  DiagnosticCollector Diagnostics(Own->Context);

  bool SplitsVectors =
      Request.Options.Target.Minor < 9 && !Request.EmulateLinAlg;
  SmallSetVector<Library *, 4> Libraries;
  for (size_t I : seq(Inputs.size())) {
    Expected<Library &> L = Own->Libraries[{Inputs[I], SplitsVectors}].get([&] {
      return readLibrary(Request.Libraries[I],
                         Inputs[I]->Bytes.Value->getBuffer(), Own->Context,
                         SplitsVectors);
    });
    if (!L)
      return L.takeError();
    Libraries.insert(&*L);
  }
  Expected<LinkResult> Result =
      linkAndWrite(*Own, Valid, Libraries.getArrayRef(), Request);
  if (!Diagnostics.hasErrors())
    return Result;
  // What was reported may be in a library, which would not report it again.
  Own->Count = Session::MostLinks - 1;
  return joinErrors(Diagnostics.takeErrors(), Result.takeError());
}

Expected<LinkResult>
LibrarySet::State::linkAndCheck(const LinkRequest &Request,
                                const LoadedFiles &Inputs) {
  Expected<LinkResult> Result = link(Request, Inputs);
  if (!Result || !Request.Check)
    return Result;
  SmallSetVector<StringRef, 4> Libraries;
  for (const std::shared_ptr<LibraryFile> &File : Inputs)
    Libraries.insert(File->Bytes.Value->getBuffer());
  if (Error E = checkLink(Libraries.getArrayRef(),
                          Result->Outputs[ContainerOutput], Request.Options))
    return E;
  return Result;
}

Expected<LinkResult> LibrarySet::State::findOrLink(const LinkRequest &Request) {
  Expected<LoadedFiles> Inputs = load(Request.Libraries);
  if (!Inputs)
    return Inputs.takeError();
  if (!Cache)
    return linkAndCheck(Request, *Inputs);
  std::string Key = Cache->makeKey(
      Request, to_vector<4>(map_range(
                   *Inputs, [](const auto &File) { return *File->Content; })));
  if (std::optional<LinkResult> Known = Cache->find(Key))
    return std::move(*Known);
  Expected<LinkResult> Result = linkAndCheck(Request, *Inputs);
  if (Result)
    Cache->store(Key, *Result);
  return Result;
}

Expected<LinkResult> LibrarySet::link(const LinkRequest &Request) {
  if (Request.Libraries.empty())
    return makeError("there are no libraries to link");
  // After a fatal error the session is not given back.
  LinkResult Result;
  if (Error E = catchFatalErrors(
          [&] { return Shared->findOrLink(Request).moveInto(Result); }))
    return E;
  return Result;
}
