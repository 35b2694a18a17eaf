// Translates a DXIL compute shader to SPIR-V for Vulkan 1.3.
#ifndef DXC_LIB_SPIRV_FROMDXIL_FROMDXIL_H
#define DXC_LIB_SPIRV_FROMDXIL_FROMDXIL_H

#include "DXIL/ComponentType.h"
#include "Spirv/Core/Module.h"

namespace llvm {
class Module;
} // namespace llvm

namespace dxc::vulkan {

constexpr llvm::StringLiteral TargetEnvironment = "vulkan1.3";

/// A multiplication that a device has: MxK of A times KxN of B, added to C.
struct MatrixShape {
  uint32_t M = 0, N = 0, K = 0;
  ComponentType A = {}, B = {}, C = {};

  /// Such as "16x8x16:f16,f16,f32".
  std::string str() const;
  static llvm::Expected<MatrixShape> parse(llvm::StringRef Text);
};

/// One of the -fvk-?-shift flags.
struct BindingShift {
  char Letter;
  uint32_t Shift;
  /// Nothing stands for all spaces.
  std::optional<uint32_t> Space;
};

enum class LinAlgMode : uint8_t { Auto, Native, Emulate };

struct TranslationOptions {
  std::vector<BindingShift> Shifts;
  bool UntypedPointers = false;
  LinAlgMode LinAlg = LinAlgMode::Auto;
  /// Nothing if the device is not known.
  std::optional<std::vector<MatrixShape>> Shapes;
  /// Replaces the shader's WaveSize attribute, unless it is zero.
  uint32_t WaveSize = 0;
  bool MaximalReconvergence = true;
};

struct TranslatedShader {
  spirv::Module Module;
  /// What became of each matrix type.
  std::vector<std::string> Remarks;
};

/// \p M is in the imported form, and is changed on the way.
llvm::Expected<TranslatedShader> translate(llvm::Module &M,
                                           const TranslationOptions &Options);

} // namespace dxc::vulkan

#endif
