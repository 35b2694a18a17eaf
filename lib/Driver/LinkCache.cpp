// An entry is a checksum of the rest, the whole key, and then the result.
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

std::string LinkCache::getPath(StringRef Key) const {
  return Folder + "/llvmcache-" + toText(getFingerprint(Key));
}

void LinkCache::store(StringRef Key, const LinkResult &Result) {
  ByteWriter Out;
  addText(Out, Key);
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
  ByteWriter Entry;
  Entry.u64(xxh3_64bits(Out.str())).bytes(Out.str());
  if (Error E = writeFile(getPath(Key), Entry.str())) {
    std::scoped_lock Guard(Lock);
    std::string Message = toString(std::move(E));
    if (Problem.empty())
      Problem = Message;
  }
}

std::optional<LinkResult> LinkCache::find(StringRef Key) const {
  auto File = expectedToOptional(readFile(getPath(Key)));
  if (!File)
    return std::nullopt;
  StringRef Bytes = (*File)->getBuffer();
  DataExtractor In(Bytes, /*IsLittleEndian=*/true, sizeof(uint64_t));
  DataExtractor::Cursor At(0);
  auto Number = [&] { return In.getU32(At); };
  auto Text = [&] { return In.getBytes(At, Number()); };
  uint64_t Checksum = In.getU64(At);
  bool IsSound =
      Checksum == xxh3_64bits(Bytes.substr(At.tell())) && Text() == Key;

  LinkResult Result;
  Result.IsFromCache = true;
  for (std::string &Output : Result.Outputs)
    Output = Text();
  Result.DebugName = Text();
  for (uint32_t Count = Number(); IsSound && At && Count; --Count)
    Result.Warnings.push_back({Text().str()});
  Result.Instructions = In.getU64(At);
  for (uint32_t Count = Number(); IsSound && At && Count; --Count) {
    Result.Bindings.push_back(
        {Text().str(), ResourceClass(Number()), Number(), Number(), Number()});
    IsSound = Result.Bindings.back().Class <= ResourceClass::Sampler;
  }
  if (errorToBool(At.takeError()) || !IsSound)
    return std::nullopt;
  return Result;
}

Error LinkCache::close() {
  pruneCache(Folder, Policy);
  std::scoped_lock Guard(Lock);
  return Problem.empty() ? Error::success() : makeError("{0}", Problem);
}
