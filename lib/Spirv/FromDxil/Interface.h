// What a translated module says about its DXIL origin, so that it can be run
// like the DXIL. docs/vulkan.md has the format.
#ifndef DXC_LIB_SPIRV_FROMDXIL_INTERFACE_H
#define DXC_LIB_SPIRV_FROMDXIL_INTERFACE_H

#include "DxilRun/Dispatch/Register.h"
#include "Spirv/Core/Builder.h"

#include <map>

namespace dxc::vulkan {

using run::Register;

/// A descriptor set and a binding in it.
using Slot = std::pair<uint32_t, uint32_t>;

struct Interface {
  struct Origin {
    Register First;
    /// The texel format that fits the declaration; empty if it has no texels.
    std::string Format;
  };
  std::map<Slot, Origin> Origins;
  /// The wave sizes that the code is right for; zero for any.
  uint32_t MinWaveSize = 0;
  uint32_t MaxWaveSize = 0;
  uint64_t GroupSharedBytes = 0;

  void write(spirv::Module &M) const;
  /// Empty for a module that we did not translate.
  static llvm::Expected<Interface> read(const spirv::Module &M);
};

} // namespace dxc::vulkan

#endif
