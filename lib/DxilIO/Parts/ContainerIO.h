// Between a container and the one module that holds all of it; see
// docs/containers.md.
#ifndef DXC_LIB_DXILIO_PARTS_CONTAINERIO_H
#define DXC_LIB_DXILIO_PARTS_CONTAINERIO_H

#include "DXIL/ShaderInfo.h"
#include "DxilContainer/Container.h"
#include "DxilIO/Bitcode.h"

#include "llvm/IR/Module.h"

#include <optional>

namespace dxc {

/// True if \p Bytes start as a container does, whole or not.
bool looksLikeContainer(llvm::StringRef Bytes);

/// Reads the program, with reflection, debug info, subobjects and the root
/// signature folded into DXC's own metadata. What else must survive goes in
/// !dxil.parts, whose operands are !{!"name", !"bytes"}.
llvm::Expected<std::unique_ptr<llvm::Module>>
readContainerModule(llvm::StringRef Bytes, llvm::LLVMContext &Context);

/// The same, but as readLazyDxilBitcode does. \p Bytes must outlive the module.
llvm::Expected<std::unique_ptr<llvm::Module>>
readLazyContainerModule(llvm::StringRef Bytes, llvm::LLVMContext &Context);

/// An option that is not set follows the container that the module came from,
/// or else dxc's default.
struct ContainerOptions {
  /// Write STAT, if the validator version has it.
  std::optional<bool> ReflectionPart;
  /// Leave reflection in the DXIL part too.
  std::optional<bool> ReflectionInProgram;
  /// Write ILDB, if the module has debug info.
  std::optional<bool> DebugInfoPart;
  /// Write ILDN. An empty name stands for the one made from the hash.
  std::optional<bool> DebugNamePart;
  std::optional<std::string> DebugName;
  /// Hash the bitcode with debug info, as dxc -Zss does.
  std::optional<bool> HashIncludesSource;
  /// Write RTS0, if the module has a root signature.
  std::optional<bool> RootSignaturePart;
  /// Write the digest, and not zeros.
  std::optional<bool> Sign;
};

/// What the DXIL part will hold of a module.
struct ProgramContents {
  const ShaderInfo &Info;
  const Selection &Selected;
  /// Whether it has the annotations of structs.
  bool HasReflection;
};

using ProgramCheck = llvm::function_ref<llvm::Error(const ProgramContents &)>;

/// The signature that a valid shader gets.
DigestKind getDigestKind(ShaderModel Model);

/// Whether writeContainer signs \p M if no option says otherwise.
bool isSignedByDefault(const llvm::Module &M);

/// Derives the parts from \p M, which is left as it was. Its metadata must be
/// current: see updateMetadata. If the result is to be signed, \p Validate must
/// accept it first; writeValidContainer passes the validator.
llvm::Expected<std::string> writeContainer(llvm::Module &M,
                                           const ContainerOptions &Options,
                                           ProgramCheck Validate);
/// The same, for a caller that has read \p Info of \p M.
llvm::Expected<std::string> writeContainer(llvm::Module &M,
                                           const ShaderInfo &Info,
                                           const ContainerOptions &Options,
                                           ProgramCheck Validate);

} // namespace dxc

#endif
