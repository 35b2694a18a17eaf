#include "Hosts/DxcPlugin/Plugin.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::plugin;

static Expected<std::vector<PassSpec>> parsePasses(StringRef Text) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  Expected<WordList> Words = splitWords(Text, Saver);
  return Words ? PassList::parse(*Words) : Words.takeError();
}

Settings Settings::fromEnvironment() {
  Settings Result;
  std::string Text = sys::Process::GetEnv("DXC_PASSES").value_or("-dxil-late");
  Result.Problem = toString(
      addContext("DXC_PASSES", parsePasses(Text).moveInto(Result.Passes)));

  std::string Paths = sys::Process::GetEnv("DXC_PASS_PLUGINS").value_or("");
  for (StringRef Path : split(Paths, sys::EnvPathSeparator))
    if (!Path.empty())
      Result.Plugins.push_back(Path.str());
  return Result;
}

bool Settings::needsExtraPasses() const {
  return !Plugins.empty() || any_of(Passes, dxc::needsExtraPasses);
}

com::Status plugin::failWithoutResult(Error E) {
  reportErrors("dxcpasses", std::move(E));
  return com::Failed;
}

static std::vector<std::string> listPlaces() {
  if (std::optional<std::string> Named = sys::Process::GetEnv("DXC_LIBRARY");
      Named && !Named->empty())
    return {*Named};
  StringRef Name = sys::path::is_style_windows(sys::path::Style::native)
                       ? "dxcompiler.dll"
                       : "libdxcompiler.so";
  std::string Program = sys::fs::getMainExecutable("", nullptr);
  StringRef Folder = sys::path::parent_path(Program);
  return {(Folder + "/" + Name).str(), (Folder + "/../lib/" + Name).str()};
}

namespace {
struct RealLibrary {
  com::CreateInstance *Create = nullptr;
  com::CreateInstance2 *Create2 = nullptr;
  std::string Problem;
};
} // namespace

/// Only we implement this class, so asking for it tells a copy of us from DXC.
static constexpr com::Guid OwnClass = {
    0x5D1C7A52,
    0x93B0,
    0x4E6F,
    {0xA4, 0x1D, 0x7C, 0x2E, 0x60, 0xB9, 0x38, 0xF1}};

static RealLibrary loadRealLibrary() {
  RealLibrary Real;
  for (const std::string &Path : listPlaces()) {
    std::string Why = "it is not DXC's library";
    auto Library = sys::DynamicLibrary::getPermanentLibrary(Path.c_str(), &Why);
    auto *Create = reinterpret_cast<com::CreateInstance *>(
        Library.getAddressOfSymbol("DxcCreateInstance"));
    if (void *Unused = nullptr;
        Create && Create(OwnClass, com::Unknown::Id, &Unused) != com::Ok)
      return {Create, reinterpret_cast<com::CreateInstance2 *>(
                          Library.getAddressOfSymbol("DxcCreateInstance2"))};
    Real.Problem += formatv("\nnote: tried {0}: {1}", Path, Why);
  }
  return Real;
}

com::Status plugin::createInstance(const Settings &Wanted,
                                   com::Unknown *Allocator,
                                   const com::Guid &Class,
                                   const com::Guid &Interface, void **Out) {
  if (!Out)
    return com::InvalidArgument;
  *Out = nullptr;
  if (Class == OwnClass)
    return com::Ok;
  static const RealLibrary Real = loadRealLibrary();
  if (!Real.Create)
    return failWithoutResult(makeError(
        "cannot find DXC's own library{0}\nnote: set DXC_LIBRARY to its path",
        Real.Problem));
  auto Forward = [&](const com::Guid &Id, void **Made) {
    return Allocator && Real.Create2 ? Real.Create2(Allocator, Class, Id, Made)
                                     : Real.Create(Class, Id, Made);
  };

  DxcValidator Validator(Real.Create);
  if (Class == com::LinkerClass)
    return makeLinker(Validator)->queryInterface(Interface, Out);
  if (!(Class == com::CompilerClass))
    return Forward(Interface, Out);
  com::Ref<com::Unknown> Compiler;
  if (com::Status Code = Forward(com::Unknown::Id, Compiler.putVoid());
      Code < 0)
    return Code;
  return wrapCompiler(std::move(Compiler), Wanted, Validator)
      ->queryInterface(Interface, Out);
}
