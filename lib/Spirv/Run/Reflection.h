// What a SPIR-V compute shader needs to be given.
#ifndef DXC_LIB_SPIRV_RUN_REFLECTION_H
#define DXC_LIB_SPIRV_RUN_REFLECTION_H

#include "Spirv/FromDxil/Interface.h"
#include "Spirv/Run/Formats.h"

namespace dxc::vulkan {

struct Descriptor {
  VkDescriptorType Type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  /// Empty if names were stripped.
  std::string Name;
  /// In a module that we did not translate, the register's number is the
  /// binding, and any letter will do.
  Register First;
  bool IsTranslated = false;
  /// Zero for an array without a bound.
  uint32_t Count = 1;

  // Of images and texel buffers.
  VkImageViewType View = VK_IMAGE_VIEW_TYPE_2D;
  TexelKind Kind = TexelKind::Float;
  const TexelFormat *Format = nullptr;
  /// Whether the shader allows no other format.
  bool IsFormatFixed = false;

  bool isImage() const {
    return Type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
           Type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ||
           Type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  }
  bool isTexelBuffer() const {
    return Type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
           Type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
  }
};

struct Reflection {
  std::string EntryPoint;
  /// Zero if it is not a literal.
  std::array<uint32_t, 3> GroupSize = {};
  Interface Notes;
  std::map<Slot, Descriptor> Descriptors;
};

/// \p M must be valid.
llvm::Expected<Reflection> reflect(const spirv::Module &M);

} // namespace dxc::vulkan

#endif
