// Bringing the values of some type into the entry points, where a pass can see
// all their uses.
#ifndef DXC_LIB_DXILLINALG_FLATTEN_H
#define DXC_LIB_DXILLINALG_FLATTEN_H

#include "DXIL/Names.h"
#include "DxilAnalysis/Callers.h"
#include "DxilAnalysis/TypeSearch.h"

namespace dxc {

/// Inlines every call of \p Functions, and erases those that are no roots. An
/// error, before any change, for recursion or a result that is too large.
llvm::Error inlineFunctions(llvm::Module &M, const FunctionSet &Functions,
                            const Roots &Kept);

/// Replaces \p Variables, which have no initial value to keep, by an alloca in
/// each function that uses them.
void localizeGlobals(llvm::ArrayRef<llvm::GlobalVariable *> Variables);

/// Runs SROA, and leaves the control flow as it is. A struct that holds what
/// \p Wanted finds is split even if it is loaded or stored whole.
void splitAllocas(llvm::Function &F, TypeSearch &Wanted);

/// Erases the debug records that would keep a type that \p Wanted finds alive.
void dropDebugRecords(llvm::Function &F, TypeSearch &Wanted);

/// Erases the dx.op declarations that nothing calls.
void eraseUnusedOps(llvm::Module &M);

} // namespace dxc

#endif
