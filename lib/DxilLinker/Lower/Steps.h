// The steps from merged library code to code for the target. Linker.cpp has
// their order.
#ifndef DXC_LIB_DXILLINKER_LOWER_STEPS_H
#define DXC_LIB_DXILLINKER_LOWER_STEPS_H

#include "DxilPasses/Lower/OlderModels.h"

namespace dxc::lower {

/// Inlines each call, other than of a [noinline] function that the target can
/// have, and erases the functions that nothing names any longer.
void inlineCalls(llvm::Module &M, ShaderModel Target);

/// Makes each HLSL matrix value a vector. Where a signature has the matrix, a
/// marker stands for the conversion, out of the optimiser's reach.
void flattenMatrixValues(llvm::Function &F);
/// Replaces those markers by a store and a load, as DXC converts.
void expandMatrixMarkers(llvm::Module &M);

/// Gives each op whose resource is plain to see a handle that is loaded from
/// the resource's variable once, and annotated once.
void unifyHandles(llvm::Module &M, ShaderInfo &Info);
/// Gives every op a handle in the target's form. An error if the resource
/// depends on control flow.
llvm::Error finishHandles(llvm::Module &M, ShaderInfo &Info);
bool canFinishHandles(llvm::Module &M, ShaderInfo &Info);

/// Folds constants and branches once through, and erases dead code.
void simplify(llvm::Function &F);
/// Erases the internal functions and the declarations that nothing uses.
void eraseUnusedFunctions(llvm::Module &M);

} // namespace dxc::lower

#endif
