// !dx.viewIdState: the inputs that each output depends on, and whether it
// depends on SV_ViewID.
#ifndef DXC_LIB_DXIL_VIEWIDSTATE_H
#define DXC_LIB_DXIL_VIEWIDSTATE_H

#include "DXIL/ShaderInfo.h"

#include <bitset>

namespace dxc {

constexpr llvm::StringLiteral ViewIdStateMetadata = "dx.viewIdState";

/// A component of a signature has the number 4 * row + column.
constexpr unsigned MaxComponents = 4 * MaxSignatureRows;
using ComponentSet = std::bitset<MaxComponents>;

/// The first \p Count members of \p Set, as words.
llvm::SmallVector<uint32_t, 4> toWords(const ComponentSet &Set, unsigned Count);

/// How the components of one signature depend on those of another.
struct DependencyTable {
  unsigned Inputs = 0;
  unsigned Outputs = 0;
  ComponentSet DependOnViewId;
  /// For each input, the outputs that depend on it.
  std::array<ComponentSet, MaxComponents> Affected;
};

struct ViewIdState {
  /// From the inputs to the outputs: four for a geometry shader, or else one.
  llvm::SmallVector<DependencyTable, 1> Streams;
  /// Hull and mesh shaders: from the inputs to the patch signature. Domain
  /// shaders: from the patch signature to the outputs.
  std::optional<DependencyTable> Patch;

  /// Without the metadata, nothing depends on anything.
  static llvm::Expected<ViewIdState> read(const llvm::Module &M,
                                          const ShaderInfo &Info);

  /// Follows data and control dependences through the code of \p Info.Main.
  static ViewIdState compute(const ShaderInfo &Info);

  /// Null if the module is to have none.
  llvm::MDNode *makeNode(llvm::LLVMContext &Context,
                         const ShaderInfo &Info) const;

private:
  /// Empty tables of the sizes of the signatures.
  explicit ViewIdState(const EntryPoint &Entry);
};

} // namespace dxc

#endif
