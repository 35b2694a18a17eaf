// What a module says about itself: model, entry points and resources.
#ifndef DXC_DXIL_SHADERINFO_H
#define DXC_DXIL_SHADERINFO_H

#include "dxc/DXIL/EntryPoints.h"
#include "dxc/DXIL/Resources.h"

namespace dxc {

enum class Leniency : bool;

/// A snapshot: read it, use or edit it, write it back, and do not keep it
/// across a pass.
struct ShaderInfo {
  ShaderModel Model;
  llvm::VersionTuple Validator;
  /// The shader; for a library, the record without a function that has the
  /// module's flags.
  EntryPoint Main;
  /// The shaders of a library.
  std::vector<EntryPoint> Exported;
  std::vector<Resource> Resources;
  /// Serialized; empty if there is none.
  llvm::StringRef RootSignature;

  /// An error if any of it is malformed, or there is no entry point.
  static llvm::Expected<ShaderInfo> read(const llvm::Module &M);
  /// Only for the validator.
  static llvm::Expected<ShaderInfo> read(const llvm::Module &M, Leniency Mode);

  /// Writes all but Model and Validator. True if that changed anything.
  bool write(llvm::Module &M) const;

  /// Main, or those of a library.
  llvm::ArrayRef<EntryPoint> getShaders() const {
    return Model.isLibrary() ? llvm::ArrayRef(Exported) : llvm::ArrayRef(Main);
  }

  /// Whether the module follows the rules of validator 1.Minor. Version 0.0
  /// follows the newest.
  bool validatorHas(unsigned Minor) const {
    return Validator.getMajor() == 0 ||
           Validator >= llvm::VersionTuple(1, Minor);
  }
};

} // namespace dxc

#endif
