// The container: a digest and a list of named parts. See docs/containers.md.
#ifndef DXC_LIB_DXILCONTAINER_CONTAINER_H
#define DXC_LIB_DXILCONTAINER_CONTAINER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

#include <array>

namespace dxc {

constexpr llvm::StringLiteral ContainerMagic = "DXBC";

constexpr llvm::StringLiteral FeaturesPart = "SFI0";
constexpr llvm::StringLiteral InputSignaturePart = "ISG1";
constexpr llvm::StringLiteral OutputSignaturePart = "OSG1";
constexpr llvm::StringLiteral PatchSignaturePart = "PSG1";
constexpr llvm::StringLiteral CompilerVersionPart = "VERS";
constexpr llvm::StringLiteral RuntimeDataPart = "RDAT";
constexpr llvm::StringLiteral PipelineStatePart = "PSV0";
constexpr llvm::StringLiteral RootSignaturePart = "RTS0";
constexpr llvm::StringLiteral DebugProgramPart = "ILDB";
constexpr llvm::StringLiteral ReflectionPart = "STAT";
constexpr llvm::StringLiteral DebugNamePart = "ILDN";
constexpr llvm::StringLiteral HashPart = "HASH";
constexpr llvm::StringLiteral ProgramPart = "DXIL";
constexpr llvm::StringLiteral PrivatePart = "PRIV";

/// True for the parts above, except PRIV.
bool isCompilerPart(llvm::StringRef Name);

struct Part {
  /// Four bytes.
  llvm::StringRef Name;
  llvm::StringRef Bytes;
  /// Where Bytes start in the file that was parsed.
  uint32_t Offset = 0;

  std::string getPrintableName() const;

  /// Says that the container is corrupted, \p At bytes into this part.
  llvm::Error corrupted(uint64_t At, const llvm::Twine &What) const;
};

/// What stands in a container's digest.
enum class DigestKind : uint8_t {
  /// Zeros: the container was not validated.
  Unsigned,
  /// Ones: the runtime is asked not to check it.
  Bypass,
  /// Twos: validated, for a preview shader model.
  Preview,
  Signed,
};

using Digest = std::array<uint8_t, 16>;

/// The digest of \p Bytes, which for a container are all that follows it.
Digest computeDigest(llvm::StringRef Bytes);

struct Container {
  DigestKind Signing = DigestKind::Unsigned;
  llvm::SmallVector<Part, 12> Parts;
  /// The file that was parsed has bytes between its parts, or after the last.
  bool HasGaps = false;

  /// The result points into \p Bytes. Checks every offset, and nothing else.
  static llvm::Expected<Container> parseFrame(llvm::StringRef Bytes);

  /// Also checks that no part of the compiler's is repeated, and the digest.
  /// An error from \p Check takes precedence over a wrong digest.
  static llvm::Expected<Container>
  parse(llvm::StringRef Bytes,
        llvm::function_ref<llvm::Error(const Container &)> Check = nullptr);

  const Part *find(llvm::StringRef Name) const;
  std::string write() const;
};

} // namespace dxc

#endif
