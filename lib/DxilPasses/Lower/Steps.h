// What the lowering passes are made of.
#ifndef DXC_LIB_DXILPASSES_LOWER_STEPS_H
#define DXC_LIB_DXILPASSES_LOWER_STEPS_H

#include "DxilPasses/Lower/OlderModels.h"

namespace dxc::lower {

/// For InlinePass; there must be no recursion.
void inlineCalls(llvm::Module &M, ShaderModel Target);
llvm::Error planPayloadWrites(llvm::Module &M, const ShaderInfo &Info);

void makePrecise(llvm::Instruction &I, const llvm::DataLayout &Layout);
/// Works out what a library's function does not say of its own precision.
void inferPrecision(llvm::Function &F);

/// Makes each HLSL matrix value a vector. Where a signature has the matrix, a
/// marker stands for the conversion, out of the optimiser's reach.
void flattenMatrixValues(llvm::Function &F);
/// Replaces those markers by a store and a load, as DXC converts. False if
/// there are none.
bool expandMatrixMarkers(llvm::Module &M);

void unifyHandles(llvm::Module &M, ShaderInfo &Info);
void lowerTBuffers(llvm::Module &M, const ShaderInfo &Info);
llvm::Error finishHandles(llvm::Module &M, ShaderInfo &Info);
/// Whether LowerHandlesPass would succeed.
bool canFinishHandles(llvm::Module &M, ShaderInfo &Info);

/// Erases the internal functions and the declarations that nothing uses.
void eraseUnusedFunctions(llvm::Module &M);
/// Writes \p Info, and erases the variables that are neither used nor named.
void writeResources(llvm::Module &M, const ShaderInfo &Info);

} // namespace dxc::lower

#endif
