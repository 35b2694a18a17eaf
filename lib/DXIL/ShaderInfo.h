// What a module says about itself: model, entry points and resources.
#ifndef DXC_LIB_DXIL_SHADERINFO_H
#define DXC_LIB_DXIL_SHADERINFO_H

#include "DXIL/EntryPoints.h"
#include "DXIL/Resources.h"

namespace dxc {

constexpr llvm::StringLiteral EntryPointsMetadata = "dx.entryPoints";
constexpr llvm::StringLiteral ResourcesMetadata = "dx.resources";
constexpr llvm::StringLiteral RootSignatureMetadata = "dx.rootSignature";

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
  static llvm::Expected<ShaderInfo> read(const llvm::Module &M,
                                         Leniency Mode = Leniency::Strict);

  /// Writes all but Model and Validator. True if that changed anything.
  bool write(llvm::Module &M) const;

  /// The operands of !dx.entryPoints, given the node of !dx.resources.
  MetadataList makeEntryPointNodes(llvm::LLVMContext &Context,
                                   llvm::MDNode *ResourcesNode) const;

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

/// The bytes of groupshared memory that \p Variable takes, if any.
uint64_t getGroupSharedSize(const llvm::GlobalVariable &Variable);

} // namespace dxc

#endif
