// A small stand-in for a module, which the validator gets through quickly.
#ifndef DXC_LIB_SPIRV_CORE_SAMPLE_H
#define DXC_LIB_SPIRV_CORE_SAMPLE_H

#include "Spirv/Core/Module.h"

namespace dxc::spirv {

/// One instruction of each form that the functions of \p M have, with OpUndef
/// for what is computed. It is invalid if any of them has the wrong operands.
/// Control flow, calls and decorations are left out.
///
/// Requires: \p M is a Kernel module that imports only OpenCL.std, and outlives
/// the result.
Module sampleInstructions(const Module &M);

} // namespace dxc::spirv

#endif
