// !dxil.parts: what a module remembers of the container that it came from.
#ifndef DXC_LIB_DXILIO_PARTS_CARRIEDPARTS_H
#define DXC_LIB_DXILIO_PARTS_CARRIEDPARTS_H

#include "DxilContainer/Container.h"

#include "llvm/IR/Module.h"

namespace dxc {

/// The choices that a container was written with.
struct ContainerLayout {
  bool ReflectionPart = true;
  bool ReflectionInProgram = false;
  bool DebugInfoPart = true;
  bool DebugNamePart = false;
  bool HashIncludesSource = false;
  bool Signed = true;
  /// The digest is the one that tells the runtime not to check.
  bool Bypass = false;
};

struct CarriedParts {
  /// Not set for a module that did not come from a container.
  std::optional<ContainerLayout> Layout;
  /// Those that cannot be derived, and ILDN if a user chose the name.
  llvm::SmallVector<Part, 4> Parts;
  /// It came from a container, by a way that drops the other parts unnoticed.
  bool IsExtract = false;

  static llvm::Expected<CarriedParts> read(const llvm::Module &M);
  void write(llvm::Module &M) const;

  const Part *find(llvm::StringRef Name) const;

  /// True for an extract, unless a user has given \p M its root signature back.
  bool mayLackRootSignature(const llvm::Module &M) const;
};

} // namespace dxc

#endif
