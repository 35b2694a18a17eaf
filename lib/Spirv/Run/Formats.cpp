#include "Spirv/Run/Formats.h"

using namespace llvm;

namespace dxc::vulkan {
using Image = spv::ImageFormat;

namespace {
struct Spelling {
  StringLiteral Name;
  VkFormat Vulkan;
  Image Spirv;
};
} // namespace

static constexpr Spelling Formats[] = {
    {"r32f", VK_FORMAT_R32_SFLOAT, Image::R32f},
    {"r32i", VK_FORMAT_R32_SINT, Image::R32i},
    {"r32ui", VK_FORMAT_R32_UINT, Image::R32ui},
    {"rg32f", VK_FORMAT_R32G32_SFLOAT, Image::Rg32f},
    {"rg32i", VK_FORMAT_R32G32_SINT, Image::Rg32i},
    {"rg32ui", VK_FORMAT_R32G32_UINT, Image::Rg32ui},
    {"rgb32f", VK_FORMAT_R32G32B32_SFLOAT, Image::Unknown},
    {"rgb32i", VK_FORMAT_R32G32B32_SINT, Image::Unknown},
    {"rgb32ui", VK_FORMAT_R32G32B32_UINT, Image::Unknown},
    {"rgba32f", VK_FORMAT_R32G32B32A32_SFLOAT, Image::Rgba32f},
    {"rgba32i", VK_FORMAT_R32G32B32A32_SINT, Image::Rgba32i},
    {"rgba32ui", VK_FORMAT_R32G32B32A32_UINT, Image::Rgba32ui},
    {"r16f", VK_FORMAT_R16_SFLOAT, Image::R16f},
    {"r16i", VK_FORMAT_R16_SINT, Image::R16i},
    {"r16ui", VK_FORMAT_R16_UINT, Image::R16ui},
    {"r16", VK_FORMAT_R16_UNORM, Image::R16},
    {"r16_snorm", VK_FORMAT_R16_SNORM, Image::R16Snorm},
    {"rg16f", VK_FORMAT_R16G16_SFLOAT, Image::Rg16f},
    {"rg16i", VK_FORMAT_R16G16_SINT, Image::Rg16i},
    {"rg16ui", VK_FORMAT_R16G16_UINT, Image::Rg16ui},
    {"rg16", VK_FORMAT_R16G16_UNORM, Image::Rg16},
    {"rg16_snorm", VK_FORMAT_R16G16_SNORM, Image::Rg16Snorm},
    {"rgba16f", VK_FORMAT_R16G16B16A16_SFLOAT, Image::Rgba16f},
    {"rgba16i", VK_FORMAT_R16G16B16A16_SINT, Image::Rgba16i},
    {"rgba16ui", VK_FORMAT_R16G16B16A16_UINT, Image::Rgba16ui},
    {"rgba16", VK_FORMAT_R16G16B16A16_UNORM, Image::Rgba16},
    {"rgba16_snorm", VK_FORMAT_R16G16B16A16_SNORM, Image::Rgba16Snorm},
    {"r8i", VK_FORMAT_R8_SINT, Image::R8i},
    {"r8ui", VK_FORMAT_R8_UINT, Image::R8ui},
    {"r8", VK_FORMAT_R8_UNORM, Image::R8},
    {"r8_snorm", VK_FORMAT_R8_SNORM, Image::R8Snorm},
    {"rg8i", VK_FORMAT_R8G8_SINT, Image::Rg8i},
    {"rg8ui", VK_FORMAT_R8G8_UINT, Image::Rg8ui},
    {"rg8", VK_FORMAT_R8G8_UNORM, Image::Rg8},
    {"rg8_snorm", VK_FORMAT_R8G8_SNORM, Image::Rg8Snorm},
    {"rgba8i", VK_FORMAT_R8G8B8A8_SINT, Image::Rgba8i},
    {"rgba8ui", VK_FORMAT_R8G8B8A8_UINT, Image::Rgba8ui},
    {"rgba8", VK_FORMAT_R8G8B8A8_UNORM, Image::Rgba8},
    {"rgba8_snorm", VK_FORMAT_R8G8B8A8_SNORM, Image::Rgba8Snorm},
    {"r64i", VK_FORMAT_R64_SINT, Image::R64i},
    {"r64ui", VK_FORMAT_R64_UINT, Image::R64ui},
    {"rgb10_a2", VK_FORMAT_A2B10G10R10_UNORM_PACK32, Image::Rgb10A2},
    {"r11f_g11f_b10f", VK_FORMAT_B10G11R11_UFLOAT_PACK32, Image::R11fG11fB10f},
    {"srgb8_a8", VK_FORMAT_R8G8B8A8_SRGB, Image::Unknown},
    {"d32f", VK_FORMAT_D32_SFLOAT, Image::Unknown},
};

VkFormat getVulkanFormat(const TexelFormat &Format) {
  const Spelling *Found = find_if(
      Formats, [&](const Spelling &Each) { return Each.Name == Format.Name; });
  assert(Found != std::end(Formats) && "Vulkan has all of our formats");
  return Found->Vulkan;
}

const TexelFormat *findFormat(Image Spirv) {
  for (const Spelling &Format : Formats)
    if (Format.Spirv == Spirv && Spirv != Image::Unknown)
      return cantFail(TexelFormat::find(Format.Name));
  return nullptr;
}

} // namespace dxc::vulkan
