// Once constants have been propagated, a read of a variable that was never set,
// or past its end, is an undef operand, which the validator mostly refuses.
#ifndef DXC_LIB_DXILPASSES_LEGALIZE_UNDEFINEDOPERANDS_H
#define DXC_LIB_DXILPASSES_LEGALIZE_UNDEFINEDOPERANDS_H

#include "DXIL/Handles.h"
#include "dxc/DXIL/Ops.h"

namespace dxc::legalize {

/// For one module.
class UndefinedOperands {
public:
  /// Gives a value to each operand of \p I that needs one. True if any did.
  bool defineOperands(llvm::Instruction &I);

private:
  bool defineOpOperands(llvm::CallInst &Call, const OpInfo &Op);
  ResourceProperties getResource(const llvm::CallInst &Call);

  /// Read only if a handle is not annotated.
  std::vector<Resource> Resources;
  std::optional<HandleTracer> Declared;
};

} // namespace dxc::legalize

#endif
