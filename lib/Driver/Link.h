// Linking, bytes to bytes. See docs/linking.md.
#ifndef DXC_LIB_DRIVER_LINK_H
#define DXC_LIB_DRIVER_LINK_H

#include "Driver/DxcValidator.h"
#include "DxilIO/Parts/Bindings.h"
#include "DxilIO/Parts/ContainerIO.h"
#include "DxilLinker/Options.h"
#include "Support/Diagnostic.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MemoryBuffer.h"

#include <functional>
#include <map>

namespace dxc {

class LinkCache;

/// What a link can give, and the flag that asks for each.
enum LinkOutput : uint8_t {
  ContainerOutput,     // -Fo
  ListingOutput,       // -Fc
  HeaderOutput,        // -Fh
  ReflectionOutput,    // -Fre
  RootSignatureOutput, // -Frs
  HashOutput,          // -Fsh
  PdbOutput,           // -Fd
  LinkOutputCount,
};

inline auto getLinkOutputs() {
  return llvm::enum_seq(ContainerOutput, LinkOutputCount,
                        llvm::force_iteration_on_noniterable_enum);
}

struct LinkRequest {
  /// Their names in the LibrarySet, in link order.
  std::vector<std::string> Libraries;
  LinkOptions Options;
  /// Link for shader model 6.10, and then emulate down to the target's model,
  /// or to EmulatedMinor if that is older.
  bool EmulateLinAlg = false;
  std::optional<unsigned> EmulatedMinor;
  /// For the warnings about the code; the second wins.
  bool WarningsAreErrors = false, HidesWarnings = false;
  /// The flags that would change the result, had they been given when the
  /// libraries were compiled: their names without a dash, and their values.
  std::map<std::string, std::string> CompileFlags;
  bool HidesCompileFlags = false;
  /// Sign is false for -Vd, which also skips verification.
  ContainerOptions Container;
  /// The container is always made.
  std::array<bool, LinkOutputCount> Wanted = {};
  /// The array's name in the header; g_ENTRY if empty.
  std::string HeaderVariable;
  /// Also checks the result, unless it is not to be signed.
  const DxcValidator *Validator = nullptr;
  /// Compare what the result computes with the unlinked libraries.
  bool Check = false;
};

struct LinkResult {
  /// Empty if it was not wanted, or the shader has none.
  std::array<std::string, LinkOutputCount> Outputs;
  /// The name in ILDN, which is what the PDB is to be called; only with one.
  std::string DebugName;
  std::vector<Diagnostic> Warnings;
  uint64_t Instructions = 0;
  std::vector<Binding> Bindings;
  bool IsFromCache = false;
};

/// Libraries that are read once and linked many times. All methods may be
/// called from many threads at once; each link at a time has its own parsed
/// copy of the libraries that it uses, and later links reuse it.
class LibrarySet {
public:
  using Loader =
      std::function<llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>(
          llvm::StringRef Name)>;

  /// \p Load, if any, gives the libraries that were not added. It is called
  /// once for each. \p Cache, if any, must last as long as links are made.
  explicit LibrarySet(Loader Load = nullptr, LinkCache *Cache = nullptr);
  ~LibrarySet();

  /// Copies \p Bytes, a container. An error if \p Name is taken.
  llvm::Error add(llvm::StringRef Name, llvm::StringRef Bytes);

  /// The same in place of the library that was added as \p Name; an error if
  /// there is none. Each link has either the old one or the new.
  llvm::Error replace(llvm::StringRef Name, llvm::StringRef Bytes);

  /// True if \p Name was added.
  bool has(llvm::StringRef Name) const;

  /// Frees a library. Links that are running still have it. False if there was
  /// none.
  bool forget(llvm::StringRef Name);

  /// The result does not depend on earlier links.
  llvm::Expected<LinkResult> link(const LinkRequest &Request);

private:
  struct State;
  std::unique_ptr<State> Shared;
};

} // namespace dxc

#endif
