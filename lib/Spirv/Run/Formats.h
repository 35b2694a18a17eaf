// The formats of texels.
#ifndef DXC_LIB_SPIRV_RUN_FORMATS_H
#define DXC_LIB_SPIRV_RUN_FORMATS_H

#include "llvm/Support/Error.h"

#include <spirv/unified1/spirv.hpp11>
#include <vulkan/vulkan_core.h>

namespace dxc::vulkan {

/// How a shader sees a texel's components.
enum class TexelKind : uint8_t { Float, Signed, Unsigned };

struct TexelFormat {
  /// As in GLSL's layout qualifiers.
  llvm::StringLiteral Name;
  VkFormat Vulkan;
  spv::ImageFormat Spirv;
  unsigned Bytes;

  TexelKind kind() const;
  bool isDepth() const { return Name.starts_with("d"); }
};

/// The error lists the names.
llvm::Expected<const TexelFormat *> findFormat(llvm::StringRef Name);
/// Null for Unknown, and for a format that we lack.
const TexelFormat *findFormat(spv::ImageFormat Spirv);

} // namespace dxc::vulkan

#endif
