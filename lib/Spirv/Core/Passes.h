// The passes of `dxspv opt`. Each accepts modules that are not valid yet, and
// changes nothing when it is run again.
#ifndef DXC_LIB_SPIRV_CORE_PASSES_H
#define DXC_LIB_SPIRV_CORE_PASSES_H

#include "Spirv/Core/Module.h"

namespace dxc::spirv {

enum class WrapScope : uint8_t { ReachedFromContinue, AllFunctions };

/// Replaces OpKill and OpTerminateInvocation by a call to a wrapper and a
/// return, so that the function can be inlined into a continue construct.
///
/// Ensures: at most one new wrapper per opcode; each call has the line and
///          scope of the instruction that it replaces.
llvm::Error wrapOpKill(Module &M, WrapScope Scope);

/// Turns each OpCopyLogical of a construct or a constant into a construct or a
/// constant of the result type, and deletes the sources that are left unused.
/// Any other that keeps its operand's type becomes an OpCopyObject.
///
/// Ensures: a folded copy keeps its id; only structs and arrays are copied.
llvm::Error foldCopyLogical(Module &M);

} // namespace dxc::spirv

#endif
