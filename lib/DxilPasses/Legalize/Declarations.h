// The metadata that says which operands an op may have. Most shaders need none
// of it, so it is read at the first question.
#ifndef DXC_LIB_DXILPASSES_LEGALIZE_DECLARATIONS_H
#define DXC_LIB_DXILPASSES_LEGALIZE_DECLARATIONS_H

#include "DxilAnalysis/ShaderInfoAnalysis.h"

namespace dxc::legalize {

class Declarations {
public:
  Declarations(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses)
      : M(M), Analyses(Analyses) {}

  /// Of the kind Invalid if the handle's origin is unknown.
  ResourceProperties getProperties(const llvm::Value *Handle);
  /// Null if no record matches.
  const Resource *getResource(const llvm::Value *Handle);
  /// The shader that \p F, or its patch constant function, is. Else null.
  const EntryPoint *getShader(const llvm::Function &F);

private:
  llvm::Module &M;
  llvm::ModuleAnalysisManager &Analyses;
  std::optional<llvm::DenseMap<const llvm::Function *, const EntryPoint *>>
      Shaders;
};

} // namespace dxc::legalize

#endif
