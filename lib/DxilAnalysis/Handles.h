// The steps of following a handle, for passes that walk on their own.
#ifndef DXC_LIB_DXILANALYSIS_HANDLES_H
#define DXC_LIB_DXILANALYSIS_HANDLES_H

#include "DXIL/Resources.h"
#include "dxc/DxilAnalysis/Handles.h"

namespace dxc {

/// True if \p V calls one of the four ops that create a resource's handle.
bool createsHandle(const llvm::Value *V);

/// Looks through annotateHandle, createHandleForLib, freezes and casts.
llvm::Value *stripForwarding(llvm::Value *Handle);

/// Whether \p Handle is what a variable has before anything is assigned to it.
bool isUnsetHandle(const llvm::Value *Handle);

/// The stores into \p Variable; not set if its address escapes.
std::optional<llvm::SmallVector<llvm::StoreInst *, 8>>
findStores(llvm::Value &Variable);

} // namespace dxc

#endif
