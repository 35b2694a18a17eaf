// The devices of a machine, and what each can do.
#ifndef DXC_LIB_SPIRV_RUN_DEVICE_H
#define DXC_LIB_SPIRV_RUN_DEVICE_H

#include "Spirv/FromDxil/FromDxil.h"
#include "Spirv/Run/Api.h"

#include "llvm/ADT/StringSet.h"

namespace dxc::vulkan {

struct Device {
  VkPhysicalDevice Handle = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties Properties = {};
  VkPhysicalDeviceVulkan11Properties Properties11 = {};
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization)
  VkPhysicalDeviceVulkan12Properties Properties12 = {};
  llvm::StringSet<> Extensions;
  uint32_t QueueFamily = 0;
  /// The sizes that a compute shader can be given.
  uint32_t MinWaveSize = 0, MaxWaveSize = 0;
  /// Those of Subgroup scope.
  std::vector<MatrixShape> Shapes;

  llvm::StringRef name() const { return Properties.deviceName; }
  bool hasMaximalReconvergence() const {
    return Extensions.contains("VK_KHR_shader_maximal_reconvergence");
  }
  /// The device's own, or else the nearest to it from \p Min to \p Max, which
  /// are zero for any.
  llvm::Expected<uint32_t> chooseWaveSize(uint32_t Min, uint32_t Max) const;
  void print(llvm::raw_ostream &OS) const;
};

/// Those with Vulkan 1.3, the fastest kind first. An error if there is none.
llvm::Expected<std::vector<Device>> findDevices(const Api &Vk);

/// \p Choice is a position in \p Devices, part of a name, or empty.
llvm::Expected<const Device &> chooseDevice(llvm::ArrayRef<Device> Devices,
                                            llvm::StringRef Choice);

/// An error if \p Shader asks for something that \p Target lacks.
llvm::Expected<VkDevice> createDevice(const Api &Vk, const Device &Target,
                                      const spirv::Module &Shader);

} // namespace dxc::vulkan

#endif
