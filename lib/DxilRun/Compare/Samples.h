// Sampling without textures.
#ifndef DXC_LIB_DXILRUN_COMPARE_SAMPLES_H
#define DXC_LIB_DXILRUN_COMPARE_SAMPLES_H

#include "DxilRun/Compare/Scene.h"

namespace dxc::compare {

/// Whether \p Op is a sample, a gather or CalculateLOD.
bool readsThroughSampler(const OpInfo &Op);

/// Gives a seeded function of the texture, the sampler and every operand that
/// applies, derivatives included. It is smooth, so that a difference in the
/// rounding of a coordinate stays small.
void sample(run::Call &Op, Scene &Around);

} // namespace dxc::compare

#endif
