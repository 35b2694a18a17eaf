// Addresses in raw and structured buffers, for splitting an access.
#ifndef DXC_LIB_DXIL_BUFFERADDRESS_H
#define DXC_LIB_DXIL_BUFFERADDRESS_H

#include "dxc/DXIL/OpCall.h"

#include "llvm/IR/IRBuilder.h"

namespace dxc {

/// The first operands of an access that starts \p Bytes after \p Access does:
/// the handle and both coordinates.
inline llvm::SmallVector<llvm::Value *, 9>
getBufferAddress(llvm::IRBuilderBase &Builder, const OpCall &Access,
                 uint32_t Bytes = 0) {
  llvm::Value *Index = Access.coordinate(0), *Offset = Access.coordinate(1);
  // A raw buffer has no offset within an element, and its index counts bytes.
  llvm::Value *&Moving = llvm::isa<llvm::UndefValue>(Offset) ? Index : Offset;
  if (Bytes)
    Moving = Builder.CreateAdd(Moving, Builder.getInt32(Bytes));
  return {Access.resource(), Index, Offset};
}

} // namespace dxc

#endif
