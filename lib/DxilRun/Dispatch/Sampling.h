// The ops that filter a texture, by Direct3D's rules.
#ifndef DXC_LIB_DXILRUN_DISPATCH_SAMPLING_H
#define DXC_LIB_DXILRUN_DISPATCH_SAMPLING_H

#include "DxilRun/Call.h"
#include "DxilRun/Dispatch/Arguments.h"

namespace dxc::run {

/// Sets the result of \p Lane for a sample, a gather or CalculateLOD.
/// Anisotropic filtering is not done, as devices differ in it.
void sample(const Call &Op, unsigned Lane, Storage &Texture, ResourceKind Kind,
            const Sampler &With);

} // namespace dxc::run

#endif
