// What a user gives a compute shader, here or on Vulkan.
#ifndef DXC_LIB_DXILRUN_DISPATCH_ARGUMENTS_H
#define DXC_LIB_DXILRUN_DISPATCH_ARGUMENTS_H

#include "DxilRun/Dispatch/Register.h"
#include "DxilRun/Texels.h"

#include <cfloat>
#include <map>

namespace dxc::run {

struct Sampler {
  // Each in the order of Vulkan's numbers.
  enum Filter : uint8_t { Point, Linear };
  enum Addressing : uint8_t { Wrap, Mirror, Clamp, Border, MirrorOnce };
  /// As bits, the ways of comparing that pass.
  enum Outcome : uint8_t { Less = 1, Equal = 2, Greater = 4 };
  enum Reduction : uint8_t { Average, Minimum, Maximum };

  Filter Minify = Point, Magnify = Point, BetweenLevels = Point;
  std::array<Addressing, 3> Address = {Clamp, Clamp, Clamp};
  std::optional<uint8_t> Comparison;
  Reduction Combine = Average;
  std::array<float, 4> BorderColor = {};
  float Bias = 0, MinLevel = 0, MaxLevel = FLT_MAX;
  /// Whether it has just one filter, one common addressing and a comparison.
  bool IsSimple = true;

  /// From words such as "linear,wrap".
  static llvm::Expected<Sampler> parse(llvm::StringRef Text);
};

struct Argument {
  /// After a run, what the shader left there.
  std::string Bytes;
  /// Of a texture or a typed buffer; null for the one that fits the shader.
  const TexelFormat *Format = nullptr;
  /// Of a texture: its width and then any height, depth and layers.
  llvm::SmallVector<uint32_t, 3> Size;
  uint32_t Levels = 1, Samples = 1;
  uint64_t MappedSize = UINT64_MAX;
  Sampler Sampling;
  bool IsUsed = false;

  /// An error unless the size and the format suit a resource of \p Kind, and
  /// the bytes suit them. A typed resource must have its format by now.
  llvm::Expected<TextureExtent> getExtent(ResourceKind Kind,
                                          Register Where) const;
};

using Arguments = std::map<Register, Argument>;

/// How a shader sees a texel's components.
enum class TexelKind : uint8_t { Float, Signed, Unsigned };
TexelKind getTexelKind(const TexelFormat &Format);
/// An error unless a shader that reads \p Kind can take \p Format.
llvm::Error checkTexelKind(const TexelFormat &Format, TexelKind Kind);

/// The error for a register that a shader needs; \p What names the resource.
llvm::Error reportUnbound(llvm::StringRef What, Register Where);

} // namespace dxc::run

#endif
