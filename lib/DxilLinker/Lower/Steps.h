// The steps from merged library code to code for the target. Linker.cpp has
// their order.
#ifndef DXC_LIB_DXILLINKER_LOWER_STEPS_H
#define DXC_LIB_DXILLINKER_LOWER_STEPS_H

#include "DXIL/ShaderInfo.h"

namespace dxc::lower {

/// Inlines each call, other than of a [noinline] function that the target can
/// have, and erases the functions that nothing names any longer.
llvm::Error inlineCalls(llvm::Module &M, ShaderModel Target);

/// Makes each HLSL matrix value a vector. Where a signature has the matrix, a
/// marker stands for the conversion, out of the optimiser's reach.
void flattenMatrixValues(llvm::Function &F);
/// Replaces those markers by a store and a load, as DXC converts.
void expandMatrixMarkers(llvm::Module &M);

/// Splits each variable into scalars and arrays of one dimension, and turns
/// local scalars into values. From 6.9, vectors count as scalars.
void flattenVariables(llvm::Module &M, ShaderModel Target);

/// Splits the vector operations that the target lacks.
void scalarize(llvm::Function &F, ShaderModel Target);

/// Gives each op whose resource is plain to see a handle that is loaded from
/// the resource's variable once, and annotated once.
void unifyHandles(llvm::Module &M, ShaderInfo &Info);
/// Gives every op a handle in the target's form. An error if the resource
/// depends on control flow.
llvm::Error finishHandles(llvm::Module &M, ShaderInfo &Info);
bool canFinishHandles(llvm::Module &M, ShaderInfo &Info);

/// Replaces the ops that are too new for the target, where older ones will do.
void replaceNewOps(llvm::Module &M, const ShaderInfo &Info);
/// Keeps track of helper lanes in a variable, where there is no op for it.
void emulateHelperLanes(llvm::Module &M, const ShaderInfo &Info);

/// Folds constants and branches once through, and erases dead code.
void simplify(llvm::Function &F);
void eraseDeadCode(llvm::Function &F);
/// Erases the internal functions and the declarations that nothing uses.
void eraseUnusedFunctions(llvm::Module &M);

/// The double or i64, \p T, that two 32-bit words make.
llvm::Value *joinWords(llvm::IRBuilderBase &Builder, llvm::Value *Low,
                       llvm::Value *High, llvm::Type *T);

/// The calls of \p Ops in \p M.
llvm::SmallVector<llvm::CallInst *, 8> findCalls(llvm::Module &M,
                                                 llvm::ArrayRef<OpCode> Ops);

} // namespace dxc::lower

#endif
