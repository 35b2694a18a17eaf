#ifndef DXC_LIB_DXILPASSES_LOWER_HOISTDERIVATIVEINPUTS_H
#define DXC_LIB_DXILPASSES_LOWER_HOISTDERIVATIVEINPUTS_H

#include "dxc/DXIL/ShaderModel.h"

#include "llvm/IR/Function.h"

namespace dxc {

/// Computes the operands of each derivative and sample above the branches at
/// which a quad may part, as far as their own operands allow.
///
/// DXC keeps them there only if it sees the derivative. It sinks the arguments
/// of another library's function to the call, so run this after inlining.
///
/// Ensures: nothing that reads or writes memory moves, and no wave op.
void hoistDerivativeInputs(llvm::Function &F, ShaderModel Model);

} // namespace dxc

#endif
