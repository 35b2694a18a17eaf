#include "Hosts/DxcPlugin/Plugin.h"
#include "Driver/DxcLibrary.h"
#include "Support/Error.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::plugin;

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
struct RealLibrary : DxcLibrary {
  /// Why it cannot be used; empty if it can.
  std::string Problem;
  bool IsTooOld = false;
};
} // namespace

/// Only we implement this class, so asking for it tells a copy of us from DXC.
static constexpr com::Guid OwnClass = {
    0x5D1C7A52,
    0x93B0,
    0x4E6F,
    {0xA4, 0x1D, 0x7C, 0x2E, 0x60, 0xB9, 0x38, 0xF1}};

static Expected<DxcLibrary> loadUnlessOurs(StringRef Path) {
  Expected<DxcLibrary> Library = DxcLibrary::load(Path);
  if (void *Unused = nullptr;
      Library &&
      Library->Create(OwnClass, com::Unknown::Id, &Unused) == com::Ok)
    return makeError("it is not DXC's library, but ours");
  return Library;
}

static RealLibrary loadRealLibrary() {
  std::string Tried;
  for (const std::string &Path : listPlaces()) {
    Expected<DxcLibrary> Library = loadUnlessOurs(Path);
    if (!Library) {
      Tried += "\nnote: tried " + Path + ": " + toString(Library.takeError());
      continue;
    }
    if (Error E = Library->checkAge())
      return {{}, toString(addContext(Path, std::move(E))), /*IsTooOld=*/true};
    return {*Library};
  }
  return {{},
          "cannot find DXC's own library" + Tried +
              "\nnote: set DXC_LIBRARY to its path"};
}

com::Status plugin::createInstance(const Settings &Wanted,
                                   com::Unknown *Allocator,
                                   const com::Guid &Class,
                                   const com::Guid &Interface, void **Out) {
  if (!com::clear(Out))
    return com::NullPointer;
  if (Class == OwnClass)
    return com::Ok;
  static const RealLibrary Real = loadRealLibrary();
  // Our validator needs no DXC, but the client of one that is too old would
  // call it by the old layout.
  if (Class == com::ValidatorClass && !Real.IsTooOld)
    return makeValidator()->queryInterface(Interface, Out);
  if (!Real.Create) {
    // There is no error buffer yet.
    reportErrors("dxcpasses", createStringError(Real.Problem));
    return com::Failed;
  }
  auto Forward = [&](const com::Guid &Id, void **Made) {
    return Allocator && Real.Create2 ? Real.Create2(Allocator, Class, Id, Made)
                                     : Real.Create(Class, Id, Made);
  };

  DxcValidator Validator(Real.Create);
  if (Class == com::LinkerClass)
    return makeLinker(Wanted, Validator)->queryInterface(Interface, Out);
  if (!(Class == com::CompilerClass))
    return Forward(Interface, Out);
  com::Ref<com::Unknown> Compiler;
  if (com::Status Code = Forward(com::Unknown::Id, Compiler.putVoid());
      Code < 0)
    return Code;
  return wrapCompiler(std::move(Compiler), Wanted, Validator)
      ->queryInterface(Interface, Out);
}
