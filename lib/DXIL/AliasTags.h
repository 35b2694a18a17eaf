// The nodes of !tbaa attachments.
#ifndef DXC_LIB_DXIL_ALIASTAGS_H
#define DXC_LIB_DXIL_ALIASTAGS_H

#include "llvm/IR/Metadata.h"

namespace dxc {

/// Whether \p Node has the shape that DXIL asks for, which is less than LLVM
/// does: a chain of parents that ends in a name.
bool isAliasTag(const llvm::MDNode *Node);

} // namespace dxc

#endif
