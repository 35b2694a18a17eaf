// Stages and versions, as !dx.shaderModel, !dx.version and !dx.valver hold
// them.
#ifndef DXC_DXIL_SHADERMODEL_H
#define DXC_DXIL_SHADERMODEL_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VersionTuple.h"

#include <optional>

namespace llvm {
class Module;
} // namespace llvm

namespace dxc {

/// Numbered as in containers and metadata.
enum class Stage : uint8_t {
  Pixel,
  Vertex,
  Geometry,
  Hull,
  Domain,
  Compute,
  Library,
  RayGeneration,
  Intersection,
  AnyHit,
  ClosestHit,
  Miss,
  Callable,
  Mesh,
  Amplification,
  Node,
};

/// The name in HLSL's [shader("...")].
llvm::StringRef getStageName(Stage S);

/// A target profile, such as cs_6_10.
struct ShaderModel {
  static constexpr unsigned NewestMinor = 10;
  /// The minor version of lib_6_x, which is only for linking.
  static constexpr unsigned OfflineMinor = 15;

  Stage Kind = Stage::Library;
  unsigned Minor = 0;

  bool isLibrary() const { return Kind == Stage::Library; }
  bool isOffline() const { return Minor == OfflineMinor; }
  std::string getProfile() const;

  static llvm::Expected<ShaderModel> parse(llvm::StringRef Profile);
};

/// An error if !dx.shaderModel is missing, malformed or newer than ours.
llvm::Expected<ShaderModel> getShaderModel(const llvm::Module &M);

/// Writes !dx.shaderModel and the !dx.version that goes with it.
void setShaderModel(llvm::Module &M, ShaderModel Model);

/// 1.0 for a module that does not say; 0.0 means that it is not validated.
llvm::Expected<llvm::VersionTuple> getValidatorVersion(const llvm::Module &M);
void setValidatorVersion(llvm::Module &M, llvm::VersionTuple Version);

} // namespace dxc

#endif
