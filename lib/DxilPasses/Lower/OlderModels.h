// Rewriting code for a shader model that lacks some of it. The linker and the
// emulation of LinAlg share these steps.
#ifndef DXC_LIB_DXILPASSES_LOWER_OLDERMODELS_H
#define DXC_LIB_DXILPASSES_LOWER_OLDERMODELS_H

#include "DXIL/ShaderInfo.h"
#include "dxc/DXIL/Ops.h"

namespace dxc {
/// Set while a pixel is a helper lane, in code for models before 6.6.
constexpr llvm::StringLiteral HelperVariable = "dx.ishelper";
} // namespace dxc

namespace dxc::lower {

/// Splits each variable into scalars and arrays of one dimension, and turns
/// local scalars into values. From 6.9, vectors count as scalars.
void flattenVariables(llvm::Module &M, ShaderModel Target);

/// Splits the vector operations that the target lacks.
void scalarize(llvm::Function &F, ShaderModel Target);

/// Replaces the ops that are too new for the target, where older ones will do.
void replaceNewOps(llvm::Module &M, const ShaderInfo &Info);
/// Keeps track of helper lanes in a variable, where there is no op for it.
void emulateHelperLanes(llvm::Module &M, const ShaderInfo &Info);

/// The double or i64, \p T, that two 32-bit words make.
llvm::Value *joinWords(llvm::IRBuilderBase &Builder, llvm::Value *Low,
                       llvm::Value *High, llvm::Type *T);

/// The calls of \p Ops in \p M.
llvm::SmallVector<llvm::CallInst *, 8> findCalls(llvm::Module &M,
                                                 llvm::ArrayRef<OpCode> Ops);

} // namespace dxc::lower

#endif
