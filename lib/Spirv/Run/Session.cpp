#include "Spirv/Run/Session.h"
#include "Support/Error.h"

using namespace llvm;

namespace dxc::vulkan {

/// The largest cbuffer. A shorter one is filled up with zeros.
constexpr uint64_t ConstantBufferBytes = 65536;

Session::~Session() {
  if (Vk.isAbandoned())
    return;
  for (const std::function<void()> &Cleanup : reverse(Cleanups))
    Cleanup();
  Vk.DestroyDevice(Handle, nullptr);
}

static Error allocate(Session &S, const VkMemoryRequirements &Needs,
                      VkMemoryPropertyFlags Flags, VkDeviceMemory &Result) {
  VkPhysicalDeviceMemoryProperties Memory;
  S.Vk.GetPhysicalDeviceMemoryProperties(S.Target.Handle, &Memory);
  for (uint32_t I = 0; I != Memory.memoryTypeCount; ++I)
    if ((Needs.memoryTypeBits >> I & 1) &&
        (Memory.memoryTypes[I].propertyFlags & Flags) == Flags)
      return S.make(S.Vk.AllocateMemory, S.Vk.FreeMemory,
                    VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                         nullptr, Needs.size, I},
                    Result, "memory");
  return makeError("{0} has no memory for it", S.Target.name());
}

Error DeviceResource::createBuffer(Session &S) {
  const VkPhysicalDeviceLimits &Limits = S.Target.Properties.limits;
  uint64_t Size = Source.Bytes.size(), Limit = UINT64_MAX;
  if (Declared.Type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
    Limit =
        std::min<uint64_t>(Limits.maxUniformBufferRange, ConstantBufferBytes);
  else if (Declared.isTexelBuffer())
    Limit = uint64_t(Limits.maxTexelBufferElements) * Source.Format->getBytes();
  else if (!Declared.isImage())
    Limit = Limits.maxStorageBufferRange;
  if (Size > Limit)
    return makeError("it has {0} bytes, but {1} takes at most {2}", Size,
                     S.Target.name(), Limit);
  if (Declared.Type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
    Size = Limit;
  if (!Size)
    return makeError("it is empty, which Vulkan does not allow");

  VkBufferCreateInfo Info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO};
  Info.size = alignTo(Size, 16);
  Info.usage =
      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  if (Declared.isTexelBuffer())
    Info.usage |= Declared.Type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                      ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT
                      : VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
  Buffer.range = Size;
  if (Error E = S.make(S.Vk.CreateBuffer, S.Vk.DestroyBuffer, Info,
                       Buffer.buffer, "a buffer"))
    return E;
  VkMemoryRequirements Needs;
  S.Vk.GetBufferMemoryRequirements(S.Handle, Buffer.buffer, &Needs);
  VkDeviceMemory Memory = VK_NULL_HANDLE;
  if (Error E = allocate(S, Needs,
                         VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                         Memory))
    return E;
  if (Error E =
          check(S.Vk.MapMemory(S.Handle, Memory, 0, Info.size, 0, &Mapped),
                "map a buffer"))
    return E;
  char *Start = static_cast<char *>(Mapped);
  std::fill(copy(Source.Bytes, Start), Start + Info.size, 0);
  return check(S.Vk.BindBufferMemory(S.Handle, Buffer.buffer, Memory, 0),
               "bind a buffer's memory");
}

Error DeviceResource::createBufferView(Session &S) {
  VkFormatProperties Has;
  S.Vk.GetPhysicalDeviceFormatProperties(S.Target.Handle,
                                         getVulkanFormat(*Source.Format), &Has);
  if (!(Has.bufferFeatures &
        (Declared.Type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
             ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
             : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT)))
    return makeError("{0} has no such buffer of the format {1}",
                     S.Target.name(), Source.Format->Name);
  VkBufferViewCreateInfo Info{VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO};
  Info.buffer = Buffer.buffer;
  Info.format = getVulkanFormat(*Source.Format);
  Info.range = Buffer.range;
  return S.make(S.Vk.CreateBufferView, S.Vk.DestroyBufferView, Info, BufferView,
                "a typed buffer");
}

static VkImageCreateInfo describeImage(const Descriptor &Declared,
                                       const Argument &Source) {
  VkImageCreateInfo Info{VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO};
  SmallVector<uint32_t, 3> Size = Source.Size;
  Info.arrayLayers =
      Declared.View >= VK_IMAGE_VIEW_TYPE_CUBE ? Size.pop_back_val() : 1;
  Info.imageType = VkImageType(Size.size() - 1);
  Size.resize(3, 1);
  Info.extent = {Size[0], Size[1], Size[2]};
  if (Declared.View == VK_IMAGE_VIEW_TYPE_CUBE ||
      Declared.View == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY)
    Info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
  Info.format = getVulkanFormat(*Source.Format);
  Info.mipLevels = 1;
  Info.samples = VK_SAMPLE_COUNT_1_BIT;
  Info.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
               VK_IMAGE_USAGE_TRANSFER_DST_BIT |
               (Declared.Type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                    ? VK_IMAGE_USAGE_STORAGE_BIT
                    : VK_IMAGE_USAGE_SAMPLED_BIT);
  return Info;
}

Error DeviceResource::createImage(Session &S) {
  VkImageCreateInfo Info = describeImage(Declared, Source);
  VkImageFormatProperties Most;
  if (S.Vk.GetPhysicalDeviceImageFormatProperties(
          S.Target.Handle, Info.format, Info.imageType, Info.tiling, Info.usage,
          Info.flags, &Most) != VK_SUCCESS ||
      Info.extent.width > Most.maxExtent.width ||
      Info.extent.height > Most.maxExtent.height ||
      Info.extent.depth > Most.maxExtent.depth ||
      Info.arrayLayers > Most.maxArrayLayers)
    return makeError("{0} has no such texture of {1:$[x]} texels of {2}",
                     S.Target.name(), iterator_range(Source.Size),
                     Source.Format->Name);
  if (Error E =
          S.make(S.Vk.CreateImage, S.Vk.DestroyImage, Info, Image, "a texture"))
    return E;
  VkMemoryRequirements Needs;
  S.Vk.GetImageMemoryRequirements(S.Handle, Image, &Needs);
  VkDeviceMemory Memory = VK_NULL_HANDLE;
  if (Error E = allocate(S, Needs, 0, Memory))
    return E;
  if (Error E = check(S.Vk.BindImageMemory(S.Handle, Image, Memory, 0),
                      "bind a texture's memory"))
    return E;

  VkImageAspectFlags Aspect = Info.format == VK_FORMAT_D32_SFLOAT
                                  ? VK_IMAGE_ASPECT_DEPTH_BIT
                                  : VK_IMAGE_ASPECT_COLOR_BIT;
  Copy.imageSubresource = {Aspect, 0, 0, Info.arrayLayers};
  Copy.imageExtent = Info.extent;
  VkImageViewCreateInfo ViewInfo{VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO};
  ViewInfo.image = Image;
  ViewInfo.viewType = Declared.View;
  ViewInfo.format = Info.format;
  ViewInfo.subresourceRange = {Aspect, 0, 1, 0, Info.arrayLayers};
  View.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
  return S.make(S.Vk.CreateImageView, S.Vk.DestroyImageView, ViewInfo,
                View.imageView, "a texture's view");
}

Error DeviceResource::createSampler(Session &S) {
  VkSamplerCreateInfo Info{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
  const run::Sampler &Given = Source.Sampling;
  if (!Given.IsSimple)
    return makeError("only dxrun has such a sampler");
  Info.magFilter = Info.minFilter = VkFilter(Given.Minify);
  Info.addressModeU = Info.addressModeV = Info.addressModeW =
      VkSamplerAddressMode(Given.Address[0]);
  Info.compareEnable = Given.Comparison.has_value();
  Info.compareOp = VkCompareOp(Given.Comparison.value_or(0));
  Info.maxLod = VK_LOD_CLAMP_NONE;
  return S.make(S.Vk.CreateSampler, S.Vk.DestroySampler, Info, View.sampler,
                "a sampler");
}

Error DeviceResource::create(Session &S) {
  if (Declared.Type == VK_DESCRIPTOR_TYPE_SAMPLER)
    return createSampler(S);
  if (Error E = createBuffer(S))
    return E;
  if (Declared.Type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
    if (Error E = createSampler(S))
      return E;
  if (Declared.isImage())
    return createImage(S);
  return Declared.isTexelBuffer() ? createBufferView(S) : Error::success();
}

void DeviceResource::describe(VkWriteDescriptorSet &Write) const {
  Write.descriptorCount = 1;
  Write.descriptorType = Declared.Type;
  Write.pBufferInfo = &Buffer;
  Write.pImageInfo = &View;
  Write.pTexelBufferView = &BufferView;
}

void DeviceResource::recordUpload(const Api &Vk,
                                  VkCommandBuffer Commands) const {
  if (!Image)
    return;
  VkImageMemoryBarrier Prepare{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER};
  Prepare.dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
  Prepare.newLayout = View.imageLayout;
  Prepare.image = Image;
  Prepare.subresourceRange = {Copy.imageSubresource.aspectMask, 0, 1, 0,
                              Copy.imageSubresource.layerCount};
  Vk.CmdPipelineBarrier(Commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                        VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                        nullptr, 1, &Prepare);
  Vk.CmdCopyBufferToImage(Commands, Buffer.buffer, Image, View.imageLayout, 1,
                          &Copy);
}

void DeviceResource::recordDownload(const Api &Vk,
                                    VkCommandBuffer Commands) const {
  if (Declared.Type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE)
    Vk.CmdCopyImageToBuffer(Commands, Image, View.imageLayout, Buffer.buffer, 1,
                            &Copy);
}

void DeviceResource::readBack() const {
  if (Mapped)
    Source.Bytes.assign(static_cast<const char *>(Mapped), Source.Bytes.size());
}

} // namespace dxc::vulkan
