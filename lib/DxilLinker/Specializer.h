#ifndef DXC_LIB_DXILLINKER_SPECIALIZER_H
#define DXC_LIB_DXILLINKER_SPECIALIZER_H

#include "DXIL/ShaderInfo.h"
#include "DxilPasses/Optimize/Specialize.h"

#include "llvm/ADT/DenseSet.h"

namespace dxc {

/// A module that is copied many times, each time with other constants.
class Specializer {
public:
  /// \p M must not change while this lives.
  Specializer(llvm::Module &M, const ShaderInfo &Info);

  /// A copy with constants for what it reads of \p Fixed. Most of the code that
  /// they switch off is never copied.
  std::unique_ptr<llvm::Module> copy(const FixedBuffers &Fixed);

private:
  class Copier;

  llvm::Module &M;
  llvm::DenseMap<const llvm::Instruction *, BufferRead> Reads;
  llvm::DenseMap<const llvm::Function *, size_t> ValuesOfLastCopy;
  /// Those that are known to name no global, which the copies can share.
  llvm::DenseSet<const llvm::MDTuple *> Shared;
};

} // namespace dxc

#endif
