// RTS0, as far as it says which registers a stage can use.
#ifndef DXC_LIB_DXILCONTAINER_ROOTSIGNATURE_H
#define DXC_LIB_DXILCONTAINER_ROOTSIGNATURE_H

#include "llvm/Support/Error.h"

#include <vector>

namespace dxc {

struct RootRange {
  /// Numbered as resource classes are: SRV, UAV, CBuffer, Sampler.
  uint32_t Class;
  uint32_t Space;
  uint64_t First;
  uint64_t Last;
};

/// The stages as a root signature numbers them. Compute shaders see only what
/// is visible to All.
enum class Visibility : uint8_t {
  All,
  Vertex,
  Hull,
  Domain,
  Geometry,
  Pixel,
  Amplification,
  Mesh,
};

/// The registers that the serialized \p RootSignature gives to \p Stage.
llvm::Expected<std::vector<RootRange>>
getRootRanges(llvm::StringRef RootSignature, Visibility Stage);

} // namespace dxc

#endif
