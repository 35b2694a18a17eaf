// Bringing dx.* metadata back in step with the code.
#ifndef DXC_LIB_DXILANALYSIS_UPDATEMETADATA_H
#define DXC_LIB_DXILANALYSIS_UPDATEMETADATA_H

#include "llvm/IR/Module.h"

namespace dxc {

/// Recomputes what the validator compares with the code: it drops unused
/// resources and the annotations of what is gone, and derives shader flags,
/// used masks and ViewID state again. Returns whether \p M changed.
///
/// Ensures: a module that DXC wrote, or one without !dx.entryPoints, is left as
///          it was.
llvm::Expected<bool> updateMetadata(llvm::Module &M);

} // namespace dxc

#endif
