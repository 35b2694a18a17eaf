#ifndef DXC_LIB_DXILIO_GROUPSHAREDTOOLARGE_H
#define DXC_LIB_DXILIO_GROUPSHAREDTOOLARGE_H

#include "llvm/Support/Error.h"

namespace dxc {

/// A reader's refusal of a groupshared variable that is past our limit of size.
/// That is far past DXIL's own limit, so the validator has a rule to name.
struct GroupSharedTooLarge
    : llvm::ErrorInfo<GroupSharedTooLarge, llvm::StringError> {
  static inline char ID;
  explicit GroupSharedTooLarge(const llvm::Twine &Message)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()) {}
};

} // namespace dxc

#endif
