// What the user gives a shader, and which descriptor each piece goes to.
#ifndef DXC_LIB_SPIRV_RUN_ARGUMENTS_H
#define DXC_LIB_SPIRV_RUN_ARGUMENTS_H

#include "Spirv/Run/Reflection.h"

namespace dxc::vulkan {

struct Argument {
  /// After a run, what the shader left there.
  std::string Bytes;
  /// Of a texture or a typed buffer; null for the one that fits the shader.
  const TexelFormat *Format = nullptr;
  /// Of a texture: its width and then any height, depth and layers.
  llvm::SmallVector<uint32_t, 3> Size;
  /// Of a sampler.
  VkFilter Filter = VK_FILTER_NEAREST;
  VkSamplerAddressMode Address = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  std::optional<VkCompareOp> Comparison;
  bool IsUsed = false;

  /// From words such as "linear,wrap".
  llvm::Error parseSampler(llvm::StringRef Text);
};

using Arguments = std::map<Register, Argument>;

/// A descriptor with an argument for each of its elements.
struct BoundDescriptor {
  Slot Where;
  const Descriptor *Declared;
  llvm::SmallVector<std::pair<Register, Argument *>, 1> Elements;
};

/// Checks the arguments against the shader, and fills in their formats. Adds a
/// zero for each counter that \p Given lacks.
llvm::Expected<std::vector<BoundDescriptor>>
bindArguments(const Reflection &Shader, Arguments &Given);

} // namespace dxc::vulkan

#endif
