// The steps from merged library code to code for the target. Linker.cpp has
// their order.
#ifndef DXC_LIB_DXILLINKER_LOWER_STEPS_H
#define DXC_LIB_DXILLINKER_LOWER_STEPS_H

#include "DxilPasses/Lower/OlderModels.h"

namespace dxc {
class Library;
} // namespace dxc

namespace dxc::lower {

/// Inlines each call, other than of a [noinline] function that the target can
/// have, and erases the functions that nothing names any longer.
void inlineCalls(llvm::Module &M, ShaderModel Target);

/// Tells each call that may end an any-hit shader which variables to copy to
/// the payload first. An error if a library no longer shows that.
llvm::Error planPayloadWrites(llvm::Module &M, const ShaderInfo &Info);

void makePrecise(llvm::Instruction &I);
/// Works out what a library's function does not say of its own precision.
void inferPrecision(llvm::Function &F);
/// Makes precise all that a precise value is computed from.
void propagatePrecise(llvm::Module &M);

/// Marks the indices into resources that may come from another function.
void markPassedIndices(llvm::Function &F, const Library &L);
/// Turns those marks into non-uniform ones, or drops them where all lanes are
/// sure to agree.
void resolvePassedIndices(llvm::Module &M, ShaderModel Target);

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
