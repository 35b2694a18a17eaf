// Limits on input, far above what real shaders need. They bound the stack, time
// and memory that LLVM spends on one construct.
#ifndef DXC_LIB_DXILIO_READ_LIMITS_H
#define DXC_LIB_DXILIO_READ_LIMITS_H

#include "Support/LLVMInput.h"

namespace dxc {

/// Metadata nodes that are used before their definition, at one time.
constexpr unsigned MaxForwardNodes = 1 << 16;
/// SROA makes one integer of a vector or a struct that is copied whole.
constexpr unsigned MaxIntegerBits = 1 << 16;
/// In the tree of one type, where an array's element counts once.
constexpr unsigned MaxTypeNodes = 1 << 20;
/// The scalars in a value, other than a resource's.
constexpr unsigned MaxValueScalars = 1 << 16;
/// The scalars in a variable that the shader defines.
constexpr unsigned MaxVariableScalars = 1 << 24;

} // namespace dxc

#endif
