// An entry is a checksum of the rest, the whole key, and then the result, or
// that of each stage of a pipeline.
#include "Driver/LinkCache.h"

#include "DXIL/Resources.h"
#include "Driver/Tool.h"
#include "DxilContainer/ByteWriter.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace dxc;

/// Of the entries' layout. It starts each key.
constexpr uint32_t EntryVersion = 1;

static void addText(ByteWriter &Out, StringRef Text) {
  Out.u32(Text.size()).bytes(Text);
}

static void addTexts(ByteWriter &Out, ArrayRef<std::string> Texts) {
  Out.u32(Texts.size());
  for (StringRef Text : Texts)
    addText(Out, Text);
}

Expected<std::unique_ptr<LinkCache>>
LinkCache::open(StringRef Folder, StringRef Policy,
                ArrayRef<std::string> Programs) {
  auto Cache = std::make_unique<LinkCache>();
  Cache->Folder = Folder;
  if (Error E = parseCachePruningPolicy(Policy).moveInto(Cache->Policy))
    return addContext("--cache-policy", std::move(E));
  if (std::error_code Failure = sys::fs::create_directories(Folder + "/."))
    return makeError("{0}: cannot make the cache's folder: {1}", Folder,
                     Failure.message());

  // Two builds of one version may differ.
  ByteWriter Key;
  Key.u32(EntryVersion).cString(getVersion());
  for (StringRef Program : Programs) {
    sys::fs::file_status Status;
    if (std::error_code Failure = sys::fs::status(Program, Status))
      return makeError("{0}: --cache cannot tell its version: {1}\n"
                       "note: give its whole path",
                       Program, Failure.message());
    Key.u64(Status.getSize(),
            Status.getLastModificationTime().time_since_epoch().count());
  }
  Cache->ToolKey = Key.take();
  return Cache;
}

static void addParts(ByteWriter &Key, const ContainerOptions &Options) {
  const auto &[Reflection, ReflectionInProgram, DebugInfo, DebugNamePart,
               DebugName, HashIncludesSource, RootSignature, Sign] = Options;
  for (std::optional<bool> Choice :
       {Reflection, ReflectionInProgram, DebugInfo, DebugNamePart,
        HashIncludesSource, RootSignature, Sign})
    Key.u8(Choice.has_value(), Choice.value_or(false));
  addText(Key.u8(DebugName.has_value()), DebugName.value_or(""));
}

std::string LinkCache::makeKey(const LinkRequest &Request,
                               ArrayRef<Fingerprint> Libraries) const {
  // This fails to compile when a field is added and is not in the key.
  const auto &[Names, Options, EmulateLinAlg, EmulatedMinor, WarningsAreErrors,
               HidesWarnings, CompileFlags, HidesCompileFlags, Container,
               Wanted, HeaderVariable, Validator, Check] = Request;
  ByteWriter Key;
  addText(Key, ToolKey);
  // Warnings name the libraries.
  addTexts(Key, Names);
  for (auto [High, Low] : Libraries)
    Key.u64(High, Low);
  addText(Key, getKeyWithoutValues(Options));
  addTexts(Key, Options.Constants);
  Key.u8(EmulateLinAlg, EmulatedMinor.value_or(0), WarningsAreErrors,
         HidesWarnings, HidesCompileFlags, Validator != nullptr, Check);
  addParts(Key, Container);
  for (bool IsWanted : Wanted)
    Key.u8(IsWanted);
  addText(Key, HeaderVariable);
  for (const auto &[Flag, Value] : CompileFlags)
    addTexts(Key, {Flag, Value});
  return Key.take();
}

std::string LinkCache::makeKey(const PipelineRequest &Request,
                               ArrayRef<Fingerprint> Shaders) const {
  // These fail to compile when a field is added and is not in the key.
  const auto &[Common, Stages, Kept] = Request;
  ByteWriter Key;
  // No key of a link starts with an empty text.
  addText(Key, "");
  addTexts(Key, Kept);
  Key.u32(Stages.size());
  // The shader stands for the target, the entry and the libraries.
  for (const auto &[Name, Shader, Target, Entry, Libraries, DebugName] : Stages)
    addTexts(Key.u8(Shader.has_value(), DebugName.has_value()),
             {Name, DebugName.value_or("")});
  return Key.take() + makeKey(Common, Shaders);
}

std::string LinkCache::getPath(StringRef Key) const {
  return Folder + "/llvmcache-" + toText(getFingerprint(Key));
}

static void addResult(ByteWriter &Out, const LinkResult &Result) {
  for (StringRef Output : Result.Outputs)
    addText(Out, Output);
  addText(Out, Result.DebugName);
  Out.u32(Result.Warnings.size());
  for (const Diagnostic &Warning : Result.Warnings)
    addText(Out, Warning.str());
  Out.u64(Result.Instructions).u32(Result.Bindings.size());
  for (const Binding &B : Result.Bindings) {
    addText(Out, B.Name);
    Out.u32(B.Class, B.Space, B.Register, B.Count);
  }
}

static void addResult(ByteWriter &Out, const StageResult &Result) {
  const auto &[Linked, Kind, Instructions, Resources, Inputs, Outputs] = Result;
  const auto &[Components, Rows, Unread, Constant, Merged] = Outputs;
  addResult(Out, Linked);
  Out.u32(Kind);
  for (Saving Count : {Instructions, Resources, Inputs, Components, Rows})
    Out.u64(Count.Before, Count.After);
  for (const auto *Names : {&Unread, &Constant, &Merged})
    addTexts(Out, *Names);
}

void LinkCache::write(StringRef Key, StringRef Results) {
  ByteWriter Out;
  addText(Out, Key);
  Out.bytes(Results);
  ByteWriter Entry;
  Entry.u64(xxh3_64bits(Out.str())).bytes(Out.str());
  if (Error E = writeFile(getPath(Key), Entry.str())) {
    std::scoped_lock Guard(Lock);
    std::string Message = toString(std::move(E));
    if (Problem.empty())
      Problem = Message;
  }
}

void LinkCache::store(StringRef Key, const LinkResult &Result) {
  ByteWriter Out;
  addResult(Out, Result);
  write(Key, Out.str());
}

void LinkCache::store(StringRef Key, ArrayRef<StageResult> Results) {
  ByteWriter Out;
  for (const StageResult &Result : Results)
    addResult(Out, Result);
  write(Key, Out.str());
}

namespace {
/// What it reads counts only if finish says so.
class EntryReader {
public:
  EntryReader(StringRef Path, StringRef Key)
      : File(expectedToOptional(readFile(Path)).value_or(nullptr)),
        In(File ? File->getBuffer() : "", /*IsLittleEndian=*/true,
           sizeof(uint64_t)) {
    uint64_t Checksum = In.getU64(At);
    IsSound = Checksum == xxh3_64bits(In.getData().substr(At.tell())) &&
              readText() == Key;
  }

  void read(LinkResult &Result);
  void read(StageResult &Result);
  bool finish() {
    return !errorToBool(At.takeError()) && IsSound && In.eof(At);
  }

private:
  uint32_t readNumber() { return In.getU32(At); }
  std::string readText() { return In.getBytes(At, readNumber()).str(); }
  template <typename Enum> Enum readChoice(Enum Last) {
    uint32_t Number = readNumber();
    IsSound &= Number <= uint32_t(Last);
    return Enum(Number);
  }
  /// Reads a count, and calls \p ReadOne that often.
  void readList(function_ref<void()> ReadOne) {
    for (uint32_t Count = readNumber(); IsSound && At && Count; --Count)
      ReadOne();
  }

  std::unique_ptr<MemoryBuffer> File;
  DataExtractor In;
  DataExtractor::Cursor At{0};
  bool IsSound;
};
} // namespace

void EntryReader::read(LinkResult &Result) {
  Result.IsFromCache = true;
  for (std::string &Output : Result.Outputs)
    Output = readText();
  IsSound &= looksLikeContainer(Result.Outputs[ContainerOutput]);
  Result.DebugName = readText();
  readList([&] { Result.Warnings.push_back({readText()}); });
  Result.Instructions = In.getU64(At);
  readList([&] {
    Result.Bindings.push_back({readText(), readChoice(ResourceClass::Sampler),
                               readNumber(), readNumber(), readNumber()});
  });
}

void EntryReader::read(StageResult &Result) {
  auto &[Linked, Kind, Instructions, Resources, Inputs, Outputs] = Result;
  auto &[Components, Rows, Unread, Constant, Merged] = Outputs;
  read(Linked);
  Kind = readChoice(Stage::Node);
  for (Saving *Count : {&Instructions, &Resources, &Inputs, &Components, &Rows})
    *Count = {In.getU64(At), In.getU64(At)};
  for (auto *Names : {&Unread, &Constant, &Merged})
    readList([&] { Names->push_back(readText()); });
}

std::optional<LinkResult> LinkCache::find(StringRef Key) const {
  EntryReader Entry(getPath(Key), Key);
  LinkResult Result;
  Entry.read(Result);
  return Entry.finish() ? std::optional(std::move(Result)) : std::nullopt;
}

std::optional<std::vector<StageResult>> LinkCache::find(StringRef Key,
                                                        size_t Stages) const {
  EntryReader Entry(getPath(Key), Key);
  std::vector<StageResult> Results(Stages);
  for (StageResult &Result : Results)
    Entry.read(Result);
  return Entry.finish() ? std::optional(std::move(Results)) : std::nullopt;
}

Error LinkCache::close() {
  pruneCache(Folder, Policy);
  std::scoped_lock Guard(Lock);
  return Problem.empty() ? Error::success() : makeError("{0}", Problem);
}
