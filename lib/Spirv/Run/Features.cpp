// From what a shader declares to the features that its device must have.
#include "Spirv/Run/Device.h"
#include "Support/Error.h"

#include <deque>

using namespace llvm;

namespace dxc::vulkan {
using spv::Capability;

namespace {

struct Extension {
  StringLiteral Spirv;
  const char *Vulkan;
  VkStructureType Features;
};

/// Room for any extension's features.
struct FeatureBlock {
  VkBaseOutStructure Header;
  VkBool32 Flags[16];
};

} // namespace

#define DXC_FEATURES(Name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##Name
/// Those that Vulkan 1.3 does not include.
static constexpr Extension Extensions[] = {
    {"SPV_KHR_cooperative_matrix", "VK_KHR_cooperative_matrix",
     DXC_FEATURES(COOPERATIVE_MATRIX_FEATURES_KHR)},
    {"SPV_NV_cooperative_matrix2", "VK_NV_cooperative_matrix2",
     DXC_FEATURES(COOPERATIVE_MATRIX_2_FEATURES_NV)},
    {"SPV_KHR_untyped_pointers", "VK_KHR_shader_untyped_pointers",
     DXC_FEATURES(SHADER_UNTYPED_POINTERS_FEATURES_KHR)},
    {"SPV_KHR_workgroup_memory_explicit_layout",
     "VK_KHR_workgroup_memory_explicit_layout",
     DXC_FEATURES(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR)},
    {"SPV_KHR_maximal_reconvergence", "VK_KHR_shader_maximal_reconvergence",
     DXC_FEATURES(SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR)},
    {"SPV_KHR_compute_shader_derivatives", "VK_KHR_compute_shader_derivatives",
     DXC_FEATURES(COMPUTE_SHADER_DERIVATIVES_FEATURES_KHR)},
    {"SPV_EXT_shader_image_int64", "VK_EXT_shader_image_atomic_int64",
     DXC_FEATURES(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT)},
    {"SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float",
     DXC_FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT)},
};

/// False only for what we know that the device lacks.
static bool supports(Capability Wanted, const Device &Target,
                     const VkPhysicalDeviceFeatures &Core,
                     const VkPhysicalDeviceVulkan11Features &Core11,
                     const VkPhysicalDeviceVulkan12Features &Core12) {
  switch (Wanted) {
  case Capability::Float16:
    return Core12.shaderFloat16;
  case Capability::Float64:
    return Core.shaderFloat64;
  case Capability::Int8:
    return Core12.shaderInt8;
  case Capability::Int16:
    return Core.shaderInt16;
  case Capability::Int64:
    return Core.shaderInt64;
  case Capability::Int64Atomics:
    return Core12.shaderBufferInt64Atomics;
  case Capability::StorageBuffer8BitAccess:
    return Core12.storageBuffer8BitAccess;
  case Capability::StorageBuffer16BitAccess:
    return Core11.storageBuffer16BitAccess;
  case Capability::MinLod:
    return Core.shaderResourceMinLod;
  case Capability::DenormPreserve:
    return Target.Properties12.shaderDenormPreserveFloat32;
  case Capability::DenormFlushToZero:
    return Target.Properties12.shaderDenormFlushToZeroFloat32;
  case Capability::CooperativeMatrixKHR:
    return !Target.Shapes.empty();
  default:
    return true;
  }
}

Expected<VkDevice> createDevice(const Api &Vk, const Device &Target,
                                const spirv::Module &Shader) {
  VkPhysicalDeviceVulkan13Features Core13{DXC_FEATURES(VULKAN_1_3_FEATURES)};
  VkPhysicalDeviceVulkan12Features Core12{DXC_FEATURES(VULKAN_1_2_FEATURES),
                                          &Core13};
  VkPhysicalDeviceVulkan11Features Core11{DXC_FEATURES(VULKAN_1_1_FEATURES),
                                          &Core12};
  VkPhysicalDeviceFeatures2 All{DXC_FEATURES(FEATURES_2), &Core11};

  std::vector<const char *> Enabled;
  std::deque<FeatureBlock> Blocks;
  for (const Extension &E : Extensions) {
    bool IsUsed =
        any_of(Shader[spirv::Section::Extensions], [&](spirv::Instruction I) {
          return I.is(spv::Op::OpExtension) && I.string(0) == E.Spirv;
        });
    if (!Target.Extensions.contains(E.Vulkan)) {
      if (IsUsed)
        return makeError("the shader needs {0}, which {1} lacks", E.Vulkan,
                         Target.name());
      continue;
    }
    Enabled.push_back(E.Vulkan);
    All.pNext = &Blocks.emplace_back(FeatureBlock{
        {E.Features, static_cast<VkBaseOutStructure *>(All.pNext)}, {}});
  }
  // Whatever the device has is turned on.
  Vk.GetPhysicalDeviceFeatures2(Target.Handle, &All);
  for (spirv::Instruction I : Shader[spirv::Section::Capabilities])
    if (!supports(I.operandAs<Capability>(0), Target, All.features, Core11,
                  Core12))
      return makeError("the shader needs the capability {0}, which {1} lacks",
                       spirv::enumeration("Capability").nameOf(I.operand(0)),
                       Target.name());

  float Priority = 1;
  VkDeviceQueueCreateInfo Queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO};
  Queue.queueFamilyIndex = Target.QueueFamily;
  Queue.queueCount = 1;
  Queue.pQueuePriorities = &Priority;
  VkDeviceCreateInfo Info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &All};
  Info.queueCreateInfoCount = 1;
  Info.pQueueCreateInfos = &Queue;
  Info.enabledExtensionCount = Enabled.size();
  Info.ppEnabledExtensionNames = Enabled.data();
  VkDevice Result = VK_NULL_HANDLE;
  if (Error E = check(Vk.CreateDevice(Target.Handle, &Info, nullptr, &Result),
                      "open the device"))
    return E;
  return Result;
}

} // namespace dxc::vulkan
