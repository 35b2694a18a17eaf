// What every pass takes for granted about a module, beyond valid LLVM IR.
#ifndef DXC_LIB_DXIL_WELLFORMED_H
#define DXC_LIB_DXIL_WELLFORMED_H

#include "dxc/DXIL/ShaderModel.h"

namespace llvm {
class Function;
class Use;
} // namespace llvm

namespace dxc {

/// The test of one pass may name no model, and is then a library of \p Minor.
llvm::Expected<ShaderModel>
getModelOrDefault(const llvm::Module &M,
                  unsigned Minor = ShaderModel::NewestMinor);

/// An error if any dx.* metadata that \p M has is malformed. It may be stale.
llvm::Error checkMetadata(const llvm::Module &M);

/// An error if \p F is an op's declaration, and lacks the shape of the op.
llvm::Error checkOpDeclaration(const llvm::Function &F);
llvm::Error checkOpDeclarations(const llvm::Module &M);

/// Whether the validator lets \p Model compute with vectors.
inline bool hasVectors(ShaderModel Model) {
  return Model.isLibrary() || Model.Minor >= 9;
}

/// Whether DXIL allows undef as \p Operand, of an instruction that is no call.
bool mayBeUndefined(const llvm::Use &Operand);

} // namespace dxc

#endif
