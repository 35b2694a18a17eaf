// Vulkan's and SPIR-V's names for the formats of texels.
#ifndef DXC_LIB_SPIRV_RUN_FORMATS_H
#define DXC_LIB_SPIRV_RUN_FORMATS_H

#include "DxilRun/Dispatch/Arguments.h"

#include <spirv/unified1/spirv.hpp11>
#include <vulkan/vulkan_core.h>

namespace dxc::vulkan {

using run::TexelFormat;
using run::TexelKind;

VkFormat getVulkanFormat(const TexelFormat &Format);
/// Null for Unknown, and for a format that we lack.
const TexelFormat *findFormat(spv::ImageFormat Spirv);

} // namespace dxc::vulkan

#endif
