// RTS0: a serialized root signature, of version 1.0 or 1.1.
#ifndef DXC_LIB_DXILCONTAINER_ROOTSIGNATURE_H
#define DXC_LIB_DXILCONTAINER_ROOTSIGNATURE_H

#include "llvm/Support/Error.h"

#include <array>
#include <vector>

namespace dxc {

/// The stages as a root signature numbers them. Compute shaders see only what
/// is visible to All.
enum class Visibility : uint32_t {
  All,
  Vertex,
  Hull,
  Domain,
  Geometry,
  Pixel,
  Amplification,
  Mesh,
};

/// Numbered as resource classes are.
enum class DescriptorKind : uint32_t { SRV, UAV, CBV, Sampler };

struct DescriptorRange {
  static constexpr uint32_t Unbounded = UINT32_MAX;
  /// As the offset: right after the range before.
  static constexpr uint32_t Append = UINT32_MAX;

  DescriptorKind Kind = DescriptorKind::SRV;
  uint32_t Count = 1;
  uint32_t Register = 0;
  uint32_t Space = 0;
  uint32_t Flags = 0;
  uint32_t OffsetInTable = Append;

  uint64_t getLastRegister() const {
    return Count == Unbounded ? Unbounded : uint64_t(Register) + Count - 1;
  }
};

struct RootParameter {
  bool IsTable = false;
  Visibility VisibleTo = Visibility::All;
  /// Root constants and root descriptors have one range, of one register.
  llvm::SmallVector<DescriptorRange, 1> Ranges;
};

struct StaticSampler {
  uint32_t Filter = 0;
  std::array<uint32_t, 3> AddressModes = {};
  float LodBias = 0;
  uint32_t MaxAnisotropy = 0;
  uint32_t Comparison = 0;
  uint32_t BorderColor = 0;
  float MinLod = 0;
  float MaxLod = 0;
  DescriptorRange Binding;
  Visibility VisibleTo = Visibility::All;
};

struct RootSignature {
  uint32_t Flags = 0;
  std::vector<RootParameter> Parameters;
  std::vector<StaticSampler> Samplers;

  /// Checks only what it takes to read on: the enums may hold any value.
  static llvm::Expected<RootSignature> parse(llvm::StringRef Bytes);
};

} // namespace dxc

#endif
