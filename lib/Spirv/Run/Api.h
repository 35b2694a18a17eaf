// Vulkan's functions. Nothing links with the loader: it is opened on demand.
#ifndef DXC_LIB_SPIRV_RUN_API_H
#define DXC_LIB_SPIRV_RUN_API_H

#include "llvm/Support/Error.h"

#include <vulkan/vulkan_core.h>

// clang-format off
#define DXC_VULKAN_FUNCTIONS(X)                                                \
  X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory)        \
  X(BeginCommandBuffer) X(BindBufferMemory) X(BindImageMemory)                 \
  X(CmdBindDescriptorSets) X(CmdBindPipeline) X(CmdCopyBufferToImage)          \
  X(CmdCopyImageToBuffer) X(CmdDispatch) X(CmdPipelineBarrier)                 \
  X(CreateBuffer) X(CreateBufferView) X(CreateCommandPool)                     \
  X(CreateComputePipelines) X(CreateDescriptorPool)                            \
  X(CreateDescriptorSetLayout) X(CreateDevice) X(CreateFence) X(CreateImage)   \
  X(CreateImageView) X(CreatePipelineLayout) X(CreateSampler)                  \
  X(CreateShaderModule) X(DestroyBuffer) X(DestroyBufferView)                  \
  X(DestroyCommandPool) X(DestroyDescriptorPool)                               \
  X(DestroyDescriptorSetLayout) X(DestroyDevice) X(DestroyFence)               \
  X(DestroyImage) X(DestroyImageView) X(DestroyInstance) X(DestroyPipeline)    \
  X(DestroyPipelineLayout) X(DestroySampler) X(DestroyShaderModule)            \
  X(EndCommandBuffer) X(EnumerateDeviceExtensionProperties)                    \
  X(EnumeratePhysicalDevices) X(FreeMemory) X(GetBufferMemoryRequirements)     \
  X(GetDeviceQueue) X(GetImageMemoryRequirements)                              \
  X(GetPhysicalDeviceCooperativeMatrixPropertiesKHR)                           \
  X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceFormatProperties)           \
  X(GetPhysicalDeviceImageFormatProperties)                                    \
  X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceProperties)          \
  X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceQueueFamilyProperties)    \
  X(MapMemory) X(QueueSubmit) X(UpdateDescriptorSets) X(WaitForFences)
// clang-format on

namespace dxc::vulkan {

/// An instance and its functions.
class Api {
public:
  /// Adds our lavapipe to the system's drivers, with waves of \p WaveSize if it
  /// can have them. As drivers are configured through the environment, call it
  /// before starting threads.
  static llvm::Expected<std::unique_ptr<Api>> open(uint32_t WaveSize);
  ~Api();

  /// Leaves everything alive, for a device that is still running.
  void abandon() { Abandoned = true; }
  bool isAbandoned() const { return Abandoned; }

  VkInstance Instance = VK_NULL_HANDLE;
#define DXC_DECLARE(Name) PFN_vk##Name Name = nullptr;
  DXC_VULKAN_FUNCTIONS(DXC_DECLARE)
#undef DXC_DECLARE

private:
  bool Abandoned = false;
};

/// An error unless \p Result is a success. \p Action is such as "create a
/// buffer".
llvm::Error check(VkResult Result, llvm::StringRef Action);

/// Calls a function that gives a count and then a list.
template <typename T, typename Fn>
std::vector<T> enumerateAll(Fn List, const T &Blank = {}) {
  uint32_t Count = 0;
  List(&Count, nullptr);
  std::vector<T> Items(Count, Blank);
  List(&Count, Items.data());
  Items.resize(Count);
  return Items;
}

} // namespace dxc::vulkan

#endif
