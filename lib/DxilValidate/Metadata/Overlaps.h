// Resources that share a register.
#ifndef DXC_LIB_DXILVALIDATE_METADATA_OVERLAPS_H
#define DXC_LIB_DXILVALIDATE_METADATA_OVERLAPS_H

#include "DXIL/Resources.h"

namespace dxc {

/// For each resource that starts within another: that other one, and then it.
/// A resource without a register overlaps nothing.
llvm::SmallVector<std::pair<const Resource *, const Resource *>, 0>
findRegisterOverlaps(llvm::ArrayRef<Resource> Resources);

} // namespace dxc

#endif
