#include "Spirv/Run/Formats.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace dxc::vulkan {
using Image = spv::ImageFormat;

static constexpr TexelFormat Formats[] = {
    {"r32f", VK_FORMAT_R32_SFLOAT, Image::R32f, 4},
    {"r32i", VK_FORMAT_R32_SINT, Image::R32i, 4},
    {"r32ui", VK_FORMAT_R32_UINT, Image::R32ui, 4},
    {"rg32f", VK_FORMAT_R32G32_SFLOAT, Image::Rg32f, 8},
    {"rg32i", VK_FORMAT_R32G32_SINT, Image::Rg32i, 8},
    {"rg32ui", VK_FORMAT_R32G32_UINT, Image::Rg32ui, 8},
    {"rgb32f", VK_FORMAT_R32G32B32_SFLOAT, Image::Unknown, 12},
    {"rgb32i", VK_FORMAT_R32G32B32_SINT, Image::Unknown, 12},
    {"rgb32ui", VK_FORMAT_R32G32B32_UINT, Image::Unknown, 12},
    {"rgba32f", VK_FORMAT_R32G32B32A32_SFLOAT, Image::Rgba32f, 16},
    {"rgba32i", VK_FORMAT_R32G32B32A32_SINT, Image::Rgba32i, 16},
    {"rgba32ui", VK_FORMAT_R32G32B32A32_UINT, Image::Rgba32ui, 16},
    {"r16f", VK_FORMAT_R16_SFLOAT, Image::R16f, 2},
    {"r16i", VK_FORMAT_R16_SINT, Image::R16i, 2},
    {"r16ui", VK_FORMAT_R16_UINT, Image::R16ui, 2},
    {"r16", VK_FORMAT_R16_UNORM, Image::R16, 2},
    {"r16_snorm", VK_FORMAT_R16_SNORM, Image::R16Snorm, 2},
    {"rg16f", VK_FORMAT_R16G16_SFLOAT, Image::Rg16f, 4},
    {"rg16i", VK_FORMAT_R16G16_SINT, Image::Rg16i, 4},
    {"rg16ui", VK_FORMAT_R16G16_UINT, Image::Rg16ui, 4},
    {"rg16", VK_FORMAT_R16G16_UNORM, Image::Rg16, 4},
    {"rg16_snorm", VK_FORMAT_R16G16_SNORM, Image::Rg16Snorm, 4},
    {"rgba16f", VK_FORMAT_R16G16B16A16_SFLOAT, Image::Rgba16f, 8},
    {"rgba16i", VK_FORMAT_R16G16B16A16_SINT, Image::Rgba16i, 8},
    {"rgba16ui", VK_FORMAT_R16G16B16A16_UINT, Image::Rgba16ui, 8},
    {"rgba16", VK_FORMAT_R16G16B16A16_UNORM, Image::Rgba16, 8},
    {"rgba16_snorm", VK_FORMAT_R16G16B16A16_SNORM, Image::Rgba16Snorm, 8},
    {"r8i", VK_FORMAT_R8_SINT, Image::R8i, 1},
    {"r8ui", VK_FORMAT_R8_UINT, Image::R8ui, 1},
    {"r8", VK_FORMAT_R8_UNORM, Image::R8, 1},
    {"r8_snorm", VK_FORMAT_R8_SNORM, Image::R8Snorm, 1},
    {"rg8i", VK_FORMAT_R8G8_SINT, Image::Rg8i, 2},
    {"rg8ui", VK_FORMAT_R8G8_UINT, Image::Rg8ui, 2},
    {"rg8", VK_FORMAT_R8G8_UNORM, Image::Rg8, 2},
    {"rg8_snorm", VK_FORMAT_R8G8_SNORM, Image::Rg8Snorm, 2},
    {"rgba8i", VK_FORMAT_R8G8B8A8_SINT, Image::Rgba8i, 4},
    {"rgba8ui", VK_FORMAT_R8G8B8A8_UINT, Image::Rgba8ui, 4},
    {"rgba8", VK_FORMAT_R8G8B8A8_UNORM, Image::Rgba8, 4},
    {"rgba8_snorm", VK_FORMAT_R8G8B8A8_SNORM, Image::Rgba8Snorm, 4},
    {"r64i", VK_FORMAT_R64_SINT, Image::R64i, 8},
    {"r64ui", VK_FORMAT_R64_UINT, Image::R64ui, 8},
    {"rgb10_a2", VK_FORMAT_A2B10G10R10_UNORM_PACK32, Image::Rgb10A2, 4},
    {"r11f_g11f_b10f", VK_FORMAT_B10G11R11_UFLOAT_PACK32, Image::R11fG11fB10f,
     4},
    {"srgb8_a8", VK_FORMAT_R8G8B8A8_SRGB, Image::Unknown, 4},
    {"d32f", VK_FORMAT_D32_SFLOAT, Image::Unknown, 4},
};

TexelKind TexelFormat::kind() const {
  if (Name.ends_with("ui"))
    return TexelKind::Unsigned;
  return Name.ends_with("i") ? TexelKind::Signed : TexelKind::Float;
}

Expected<const TexelFormat *> findFormat(StringRef Name) {
  SmallVector<StringRef, 64> Names;
  for (const TexelFormat &Format : Formats) {
    if (Format.Name.equals_insensitive(Name))
      return &Format;
    Names.push_back(Format.Name);
  }
  return makeError("there is no format '{0}'\nnote: the formats are {1}", Name,
                   join(Names, ", "));
}

const TexelFormat *findFormat(Image Spirv) {
  for (const TexelFormat &Format : Formats)
    if (Format.Spirv == Spirv && Spirv != Image::Unknown)
      return &Format;
  return nullptr;
}

} // namespace dxc::vulkan
