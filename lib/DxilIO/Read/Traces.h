// What LLVM 22 would lose of a module, and the validator must know. The readers
// leave these traces of it, which are not written.
#ifndef DXC_LIB_DXILIO_READ_TRACES_H
#define DXC_LIB_DXILIO_READ_TRACES_H

#include "dxc/DXIL/Types.h"

#include "llvm/IR/Instructions.h"

namespace dxc {

/// On a cast of a pointer that nothing uses, so that nothing shows its pointee.
constexpr llvm::StringLiteral UnusedCastAttachment = "dxil.cast";

/// In a module where a constant address has an undefined index, which LLVM
/// takes for zero.
constexpr llvm::StringLiteral UndefinedIndexMetadata = "dxil.undefined.index";

/// The pointee of \p Cast, if it is unused and was so when it was read.
inline llvm::Type *findUnusedCast(const llvm::Instruction &Cast) {
  const llvm::MDNode *Trace =
      Cast.use_empty() ? Cast.getMetadata(UnusedCastAttachment) : nullptr;
  std::optional<TypedPointer> Typed = getTypedPointer(Trace);
  return Typed ? Typed->Pointee : nullptr;
}

} // namespace dxc

#endif
