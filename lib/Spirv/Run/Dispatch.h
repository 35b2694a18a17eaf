// Runs a compute shader once.
#ifndef DXC_LIB_SPIRV_RUN_DISPATCH_H
#define DXC_LIB_SPIRV_RUN_DISPATCH_H

#include "Spirv/Run/Arguments.h"
#include "Spirv/Run/Device.h"

#include <chrono>

namespace dxc::vulkan {

struct DispatchOptions {
  std::array<uint32_t, 3> Groups = {1, 1, 1};
  /// Zero for any that the shader and the device allow.
  uint32_t WaveSize = 0;
  /// After it, \p Vk is abandoned and the result is an error.
  std::chrono::seconds Timeout{60};
};

/// Validates \p Shader, runs it, and leaves its results in \p Given.
llvm::Error dispatch(Api &Vk, const Device &Target, const spirv::Module &Shader,
                     Arguments &Given, const DispatchOptions &Options);

} // namespace dxc::vulkan

#endif
