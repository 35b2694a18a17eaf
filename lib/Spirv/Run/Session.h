// An open device, and the objects that one dispatch makes on it.
#ifndef DXC_LIB_SPIRV_RUN_SESSION_H
#define DXC_LIB_SPIRV_RUN_SESSION_H

#include "Spirv/Run/Arguments.h"
#include "Spirv/Run/Device.h"

#include <functional>

namespace dxc::vulkan {

class Session {
public:
  /// Takes over \p Handle.
  Session(Api &Vk, const Device &Target, VkDevice Handle)
      : Vk(Vk), Target(Target), Handle(Handle) {}
  Session(const Session &) = delete;
  Session &operator=(const Session &) = delete;
  ~Session();

  Api &Vk;
  const Device &Target;
  const VkDevice Handle;

  /// Makes an object that lives as long as the session.
  template <typename CreateFn, typename DestroyFn, typename InfoType,
            typename T>
  llvm::Error make(CreateFn Create, DestroyFn Destroy, const InfoType &Info,
                   T &Result, llvm::StringRef What) {
    if (llvm::Error E = check(Create(Handle, &Info, nullptr, &Result),
                              ("create " + What).str()))
      return E;
    own(Destroy, Result);
    return llvm::Error::success();
  }
  template <typename DestroyFn, typename T>
  void own(DestroyFn Destroy, T Object) {
    Cleanups.push_back(
        [this, Destroy, Object] { Destroy(Handle, Object, nullptr); });
  }

private:
  std::vector<std::function<void()>> Cleanups;
};

/// An argument on the device.
class DeviceResource {
public:
  DeviceResource(const Descriptor &Declared, Argument &Source)
      : Declared(Declared), Source(Source) {}

  llvm::Error create(Session &S);
  /// Points \p Write at this, which must not move afterwards.
  void describe(VkWriteDescriptorSet &Write) const;
  void recordUpload(const Api &Vk, VkCommandBuffer Commands) const;
  void recordDownload(const Api &Vk, VkCommandBuffer Commands) const;
  /// Updates the argument.
  void readBack() const;

private:
  llvm::Error createBuffer(Session &S);
  llvm::Error createBufferView(Session &S);
  llvm::Error createImage(Session &S);
  llvm::Error createSampler(Session &S);

  const Descriptor &Declared;
  Argument &Source;
  /// For an image, the buffer that it is copied from and to.
  VkDescriptorBufferInfo Buffer = {};
  void *Mapped = nullptr;
  VkBufferView BufferView = VK_NULL_HANDLE;
  VkImage Image = VK_NULL_HANDLE;
  VkBufferImageCopy Copy = {};
  VkDescriptorImageInfo View = {};
};

} // namespace dxc::vulkan

#endif
