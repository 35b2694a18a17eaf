#include "Spirv/Run/Api.h"
#include "Support/Error.h"
#include "Support/System.h"

#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace dxc::vulkan {

constexpr StringLiteral SetUpNote =
    "note: utils/build installs the Vulkan loader and Mesa's lavapipe";

Error check(VkResult Result, StringRef Action) {
  if (Result == VK_SUCCESS)
    return Error::success();
  std::string Cause = formatv("error {0}", int(Result));
  if (Result == VK_ERROR_OUT_OF_HOST_MEMORY ||
      Result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
    Cause = "out of memory";
  else if (Result == VK_ERROR_DEVICE_LOST)
    Cause = "the device was lost";
  else if (Result == VK_ERROR_INCOMPATIBLE_DRIVER)
    Cause = ("there is no driver\n" + SetUpNote).str();
  return makeError("Vulkan cannot {0}: {1}", Action, Cause);
}

/// What the user has set stays.
static void configureLavapipe(uint32_t WaveSize) {
  constexpr const char *Ours = DXC_VULKAN_PREFIX "/share/vulkan/icd.d";
  if (sys::fs::is_directory(Ours))
    os::setDefaultVariable("VK_ADD_DRIVER_FILES", Ours);
  // Without this it makes a folder, and crashes if another process is first.
  SmallString<128> Temporary;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Temporary);
  os::setDefaultVariable("XDG_RUNTIME_DIR", Temporary.str().str());
  // A lane for each 32 bits. Only waves of 8 have matrices.
  bool HasIt = WaveSize == 4 || WaveSize == 16;
  os::setDefaultVariable("LP_NATIVE_VECTOR_WIDTH",
                         std::to_string(32 * (HasIt ? WaveSize : 8)));
}

Expected<std::unique_ptr<Api>> Api::open(uint32_t WaveSize) {
  configureLavapipe(WaveSize);
  std::string Problem;
  const char *Name = sys::path::is_style_windows(sys::path::Style::native)
                         ? "vulkan-1.dll"
                         : "libvulkan.so.1";
  auto Loader = sys::DynamicLibrary::getPermanentLibrary(Name, &Problem);
  auto Find = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      Loader.getAddressOfSymbol("vkGetInstanceProcAddr"));
  if (!Find)
    return makeError("cannot open the Vulkan loader: {0}\n{1}", Problem,
                     SetUpNote);

  VkApplicationInfo Application{VK_STRUCTURE_TYPE_APPLICATION_INFO};
  Application.pApplicationName = "dxspv";
  Application.apiVersion = VK_API_VERSION_1_3;
  VkInstanceCreateInfo Info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  Info.pApplicationInfo = &Application;
  auto Create =
      reinterpret_cast<PFN_vkCreateInstance>(Find(nullptr, "vkCreateInstance"));
  auto Vk = std::make_unique<Api>();
  if (Error E = check(Create(&Info, nullptr, &Vk->Instance), "start"))
    return E;
#define DXC_LOAD(Name)                                                         \
  Vk->Name = reinterpret_cast<PFN_vk##Name>(Find(Vk->Instance, "vk" #Name));
  DXC_VULKAN_FUNCTIONS(DXC_LOAD)
#undef DXC_LOAD
  return Vk;
}

Api::~Api() {
  if (DestroyInstance && !Abandoned)
    DestroyInstance(Instance, nullptr);
}

} // namespace dxc::vulkan
