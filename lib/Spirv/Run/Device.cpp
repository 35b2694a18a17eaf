#include "Spirv/Run/Device.h"
#include "Support/Error.h"

using namespace llvm;

namespace dxc::vulkan {

static ComponentType toComponent(VkComponentTypeKHR Type) {
  using C = ComponentType;
  // In the order of Vulkan's numbers.
  static constexpr C Types[] = {C::F16, C::F32, C::F64, C::I8,  C::I16, C::I32,
                                C::I64, C::U8,  C::U16, C::U32, C::U64};
  return size_t(Type) < std::size(Types) ? Types[Type] : C::Invalid;
}

static std::vector<MatrixShape> findShapes(const Api &Vk, const Device &D) {
  // At other widths lavapipe may list shapes, and then crashes on them.
  if (!D.Extensions.contains(VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME) ||
      (D.Properties12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE &&
       D.Properties11.subgroupSize != 8))
    return {};
  std::vector<MatrixShape> Shapes;
  for (const auto &P : enumerateAll<VkCooperativeMatrixPropertiesKHR>(
           [&](uint32_t *Count, auto Items) {
             Vk.GetPhysicalDeviceCooperativeMatrixPropertiesKHR(D.Handle, Count,
                                                                Items);
           },
           {VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR})) {
    MatrixShape Shape{P.MSize,
                      P.NSize,
                      P.KSize,
                      toComponent(P.AType),
                      toComponent(P.BType),
                      toComponent(P.CType)};
    if (P.scope == VK_SCOPE_SUBGROUP_KHR && !P.saturatingAccumulation &&
        P.CType == P.ResultType &&
        !is_contained({Shape.A, Shape.B, Shape.C}, ComponentType::Invalid))
      Shapes.push_back(Shape);
  }
  return Shapes;
}

static std::optional<Device> inspect(const Api &Vk, VkPhysicalDevice Handle) {
  Device D;
  D.Handle = Handle;
  Vk.GetPhysicalDeviceProperties(Handle, &D.Properties);
  auto Families =
      enumerateAll<VkQueueFamilyProperties>([&](uint32_t *Count, auto Items) {
        Vk.GetPhysicalDeviceQueueFamilyProperties(Handle, Count, Items);
      });
  auto Family = find_if(Families, [](const VkQueueFamilyProperties &F) {
    return F.queueFlags & VK_QUEUE_COMPUTE_BIT;
  });
  if (D.Properties.apiVersion < VK_API_VERSION_1_3 || Family == Families.end())
    return std::nullopt;
  D.QueueFamily = Family - Families.begin();

  VkPhysicalDeviceVulkan13Properties Newest{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  D.Properties12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES,
                    &Newest};
  D.Properties11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                    &D.Properties12};
  VkPhysicalDeviceProperties2 All{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &D.Properties11};
  Vk.GetPhysicalDeviceProperties2(Handle, &All);
  D.Properties11.pNext = D.Properties12.pNext = nullptr;
  bool CanChoose =
      Newest.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT;
  D.MinWaveSize =
      CanChoose ? Newest.minSubgroupSize : D.Properties11.subgroupSize;
  D.MaxWaveSize =
      CanChoose ? Newest.maxSubgroupSize : D.Properties11.subgroupSize;

  for (const auto &Extension :
       enumerateAll<VkExtensionProperties>([&](uint32_t *Count, auto Items) {
         Vk.EnumerateDeviceExtensionProperties(Handle, nullptr, Count, Items);
       }))
    D.Extensions.insert(Extension.extensionName);
  D.Shapes = findShapes(Vk, D);
  return D;
}

Expected<std::vector<Device>> findDevices(const Api &Vk) {
  std::vector<Device> Devices;
  for (VkPhysicalDevice Handle :
       enumerateAll<VkPhysicalDevice>([&](uint32_t *Count, auto Items) {
         Vk.EnumeratePhysicalDevices(Vk.Instance, Count, Items);
       }))
    if (std::optional<Device> D = inspect(Vk, Handle))
      Devices.push_back(std::move(*D));
  if (Devices.empty())
    return makeError("there is no device with Vulkan 1.3\n"
                     "note: utils/build installs Mesa's lavapipe");
  auto Rank = [](const Device &D) {
    VkPhysicalDeviceType Type = D.Properties.deviceType;
    return std::tuple(Type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                      Type != VK_PHYSICAL_DEVICE_TYPE_CPU,
                      D.Properties.apiVersion, D.name());
  };
  sort(Devices,
       [&](const Device &A, const Device &B) { return Rank(A) > Rank(B); });
  return Devices;
}

Expected<const Device &> chooseDevice(ArrayRef<Device> Devices,
                                      StringRef Choice) {
  size_t Position = 0;
  bool IsNumber = !Choice.getAsInteger(10, Position);
  for (auto [I, D] : enumerate(Devices))
    if (IsNumber ? I == Position
                 : D.name().contains_insensitive(Choice) ||
                       (Choice.equals_insensitive("lavapipe") &&
                        D.Properties12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE))
      return D;
  return makeError("there is no device '{0}'\n"
                   "note: dxspv run --list-devices shows them",
                   Choice);
}

static std::string describeRange(uint32_t Min, uint32_t Max) {
  return Min == Max ? std::to_string(Min)
                    : formatv("{0} to {1}", Min, Max).str();
}

Expected<uint32_t> Device::chooseWaveSize(uint32_t Min, uint32_t Max) const {
  uint32_t Least = std::max(Min, MinWaveSize);
  uint32_t Most = std::min(Min ? Max : MaxWaveSize, MaxWaveSize);
  if (Least > Most)
    return makeError("the wave size must be {0}, but that of {1} is {2}\n"
                     "note: --wave-size={3} runs the shader all the same",
                     describeRange(Min, Max), name(),
                     describeRange(MinWaveSize, MaxWaveSize), MaxWaveSize);
  return std::clamp(Properties11.subgroupSize, Least, Most);
}

void Device::print(raw_ostream &OS) const {
  OS << name() << "\n  driver: " << Properties12.driverInfo
     << "\n  wave size: " << describeRange(MinWaveSize, MaxWaveSize)
     << "\n  matrix shapes:" << (Shapes.empty() ? " none\n" : "\n");
  for (const MatrixShape &Shape : Shapes)
    OS << "    " << Shape.str() << '\n';
}

} // namespace dxc::vulkan
