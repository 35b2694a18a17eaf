#include "Spirv/Run/Dispatch.h"
#include "Spirv/Core/Binary.h"
#include "Spirv/Core/Tools.h"
#include "Spirv/Run/Session.h"
#include "Support/Error.h"

#include <deque>

using namespace llvm;

namespace dxc::vulkan {

/// Drivers keep a table up to the highest binding.
constexpr uint32_t MaxBinding = 1 << 20;

namespace {

class Dispatch {
public:
  Dispatch(Session &S, ArrayRef<BoundDescriptor> Bound)
      : S(S), Vk(S.Vk), Bound(Bound) {}

  Error createDescriptorSets();
  Error createResources();
  Error createPipeline(const spirv::Module &Shader, const Reflection &Needs,
                       uint32_t WaveSize);
  Error submit(const DispatchOptions &Options);

private:
  void record(VkCommandBuffer Commands, const DispatchOptions &Options);

  Session &S;
  Api &Vk;
  ArrayRef<BoundDescriptor> Bound;
  std::vector<VkDescriptorSetLayout> SetLayouts;
  std::vector<VkDescriptorSet> Sets;
  std::deque<DeviceResource> Resources;
  VkPipelineLayout Layout = VK_NULL_HANDLE;
  VkPipeline Pipeline = VK_NULL_HANDLE;
};

} // namespace

Error Dispatch::createDescriptorSets() {
  if (Bound.empty())
    return Error::success();
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> Bindings(
      Bound.back().Where.first + 1);
  std::vector<VkDescriptorPoolSize> Sizes;
  for (const auto &[Where, Declared, Elements] : Bound) {
    auto Count = uint32_t(Elements.size());
    Bindings[Where.first].push_back(
        {Where.second, Declared->Type, Count, VK_SHADER_STAGE_COMPUTE_BIT});
    Sizes.push_back({Declared->Type, Count});
  }
  for (ArrayRef<VkDescriptorSetLayoutBinding> Set : Bindings) {
    VkDescriptorSetLayoutCreateInfo Info{
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO};
    Info.bindingCount = Set.size();
    Info.pBindings = Set.data();
    if (Error E =
            S.make(Vk.CreateDescriptorSetLayout, Vk.DestroyDescriptorSetLayout,
                   Info, SetLayouts.emplace_back(), "a descriptor set layout"))
      return E;
  }

  VkDescriptorPoolCreateInfo Pool{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO};
  Pool.maxSets = SetLayouts.size();
  Pool.poolSizeCount = Sizes.size();
  Pool.pPoolSizes = Sizes.data();
  VkDescriptorSetAllocateInfo Info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO};
  if (Error E = S.make(Vk.CreateDescriptorPool, Vk.DestroyDescriptorPool, Pool,
                       Info.descriptorPool, "a descriptor pool"))
    return E;
  Info.descriptorSetCount = SetLayouts.size();
  Info.pSetLayouts = SetLayouts.data();
  Sets.resize(SetLayouts.size());
  return check(Vk.AllocateDescriptorSets(S.Handle, &Info, Sets.data()),
               "create descriptor sets");
}

Error Dispatch::createResources() {
  for (const auto &[Where, Declared, Elements] : Bound)
    for (auto [Index, Element] : enumerate(Elements)) {
      DeviceResource &Made = Resources.emplace_back(*Declared, *Element.second);
      if (Error E = Made.create(S))
        return addContext(Element.first.str(), std::move(E));
      VkWriteDescriptorSet Write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET};
      Write.dstSet = Sets[Where.first];
      Write.dstBinding = Where.second;
      Write.dstArrayElement = Index;
      Made.describe(Write);
      Vk.UpdateDescriptorSets(S.Handle, 1, &Write, 0, nullptr);
    }
  return Error::success();
}

Error Dispatch::createPipeline(const spirv::Module &Shader,
                               const Reflection &Needs, uint32_t WaveSize) {
  VkPipelineLayoutCreateInfo LayoutInfo{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
  LayoutInfo.setLayoutCount = SetLayouts.size();
  LayoutInfo.pSetLayouts = SetLayouts.data();
  if (Error E = S.make(Vk.CreatePipelineLayout, Vk.DestroyPipelineLayout,
                       LayoutInfo, Layout, "a pipeline layout"))
    return E;

  Expected<std::vector<uint32_t>> Words = spirv::writeWords(Shader);
  if (!Words)
    return Words.takeError();
  VkShaderModuleCreateInfo Code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
  Code.codeSize = Words->size() * sizeof(uint32_t);
  Code.pCode = Words->data();
  VkPipelineShaderStageCreateInfo Stage{
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO};
  if (Error E = S.make(Vk.CreateShaderModule, Vk.DestroyShaderModule, Code,
                       Stage.module, "a shader module"))
    return E;
  Stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  Stage.pName = Needs.EntryPoint.c_str();
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo Required{
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      nullptr, WaveSize};
  if (S.Target.MinWaveSize != S.Target.MaxWaveSize)
    Stage.pNext = &Required;
  if (Needs.GroupSize[0] && Needs.GroupSize[0] % WaveSize == 0)
    Stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;

  VkComputePipelineCreateInfo Info{
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
  Info.stage = Stage;
  Info.layout = Layout;
  if (Error E = check(Vk.CreateComputePipelines(S.Handle, VK_NULL_HANDLE, 1,
                                                &Info, nullptr, &Pipeline),
                      "compile the shader"))
    return E;
  S.own(Vk.DestroyPipeline, Pipeline);
  return Error::success();
}

void Dispatch::record(VkCommandBuffer Commands,
                      const DispatchOptions &Options) {
  auto Wait = [&] {
    VkMemoryBarrier All{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                        VK_ACCESS_MEMORY_WRITE_BIT,
                        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    Vk.CmdPipelineBarrier(Commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                          VK_PIPELINE_STAGE_ALL_COMMANDS_BIT |
                              VK_PIPELINE_STAGE_HOST_BIT,
                          0, 1, &All, 0, nullptr, 0, nullptr);
  };
  for (const DeviceResource &Each : Resources)
    Each.recordUpload(Vk, Commands);
  Wait();
  Vk.CmdBindPipeline(Commands, VK_PIPELINE_BIND_POINT_COMPUTE, Pipeline);
  if (!Sets.empty())
    Vk.CmdBindDescriptorSets(Commands, VK_PIPELINE_BIND_POINT_COMPUTE, Layout,
                             0, Sets.size(), Sets.data(), 0, nullptr);
  auto [X, Y, Z] = Options.Groups;
  Vk.CmdDispatch(Commands, X, Y, Z);
  Wait();
  for (const DeviceResource &Each : Resources)
    Each.recordDownload(Vk, Commands);
  Wait();
}

Error Dispatch::submit(const DispatchOptions &Options) {
  VkCommandPoolCreateInfo Pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  Pool.queueFamilyIndex = S.Target.QueueFamily;
  VkCommandBufferAllocateInfo Info{
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO};
  Info.commandBufferCount = 1;
  if (Error E = S.make(Vk.CreateCommandPool, Vk.DestroyCommandPool, Pool,
                       Info.commandPool, "a command pool"))
    return E;
  VkCommandBuffer Commands = VK_NULL_HANDLE;
  if (Error E = check(Vk.AllocateCommandBuffers(S.Handle, &Info, &Commands),
                      "create a command buffer"))
    return E;
  VkCommandBufferBeginInfo Begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  if (Error E =
          check(Vk.BeginCommandBuffer(Commands, &Begin), "record commands"))
    return E;
  record(Commands, Options);
  if (Error E = check(Vk.EndCommandBuffer(Commands), "record commands"))
    return E;

  VkFence Done = VK_NULL_HANDLE;
  if (Error E = S.make(Vk.CreateFence, Vk.DestroyFence,
                       VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                       Done, "a fence"))
    return E;
  VkQueue Queue = VK_NULL_HANDLE;
  Vk.GetDeviceQueue(S.Handle, S.Target.QueueFamily, 0, &Queue);
  VkSubmitInfo Work{VK_STRUCTURE_TYPE_SUBMIT_INFO};
  Work.commandBufferCount = 1;
  Work.pCommandBuffers = &Commands;
  if (Error E =
          check(Vk.QueueSubmit(Queue, 1, &Work, Done), "start the shader"))
    return E;
  VkResult Result =
      Vk.WaitForFences(S.Handle, 1, &Done, VK_TRUE,
                       std::chrono::nanoseconds(Options.Timeout).count());
  if (Result == VK_TIMEOUT) {
    Vk.abandon();
    return makeError("the shader is still running after {0} s\n"
                     "note: if it is only slow, raise --timeout",
                     Options.Timeout.count());
  }
  if (Error E = check(Result, "finish the shader"))
    return E;
  for (const DeviceResource &Each : Resources)
    Each.readBack();
  return Error::success();
}

static Error checkLimits(const Device &Target, const Reflection &Needs,
                         const DispatchOptions &Options) {
  const VkPhysicalDeviceLimits &Limits = Target.Properties.limits;
  SmallVector<std::tuple<StringRef, uint64_t, uint64_t>, 16> Checks;
  uint64_t Threads = 1;
  for (unsigned Axis = 0; Axis != 3; ++Axis) {
    Checks.emplace_back("groups along an axis", Options.Groups[Axis],
                        Limits.maxComputeWorkGroupCount[Axis]);
    Checks.emplace_back("threads along an axis", Needs.GroupSize[Axis],
                        Limits.maxComputeWorkGroupSize[Axis]);
    Threads *= Needs.GroupSize[Axis];
  }
  Checks.emplace_back("threads in a group", Threads,
                      Limits.maxComputeWorkGroupInvocations);
  Checks.emplace_back("bytes of groupshared memory",
                      Needs.Notes.GroupSharedBytes,
                      Limits.maxComputeSharedMemorySize);
  for (auto [Set, Binding] : make_first_range(Needs.Descriptors)) {
    Checks.emplace_back("descriptor sets", Set + uint64_t(1),
                        Limits.maxBoundDescriptorSets);
    Checks.emplace_back("bindings in a set", Binding + uint64_t(1), MaxBinding);
  }
  for (auto [What, Wanted, Most] : Checks)
    if (Wanted > Most)
      return makeError("this takes {0} {1}, but {2} has at most {3}", Wanted,
                       What, Target.name(), Most);
  return Error::success();
}

static Expected<uint32_t>
chooseWaveSize(const Device &Target, const Interface &Notes, uint32_t Asked) {
  if (!Asked)
    return Target.chooseWaveSize(Notes.MinWaveSize, Notes.MaxWaveSize);
  // Matrix code may be made for those sizes alone.
  if (Notes.MinWaveSize &&
      (Asked < Notes.MinWaveSize || Asked > Notes.MaxWaveSize))
    return makeError("the module was not translated for waves of {0}\n"
                     "note: run the DXIL, or give from-dxil --wave-size={0}",
                     Asked);
  return Target.chooseWaveSize(Asked, Asked);
}

Error dispatch(Api &Vk, const Device &Target, const spirv::Module &Shader,
               Arguments &Given, const DispatchOptions &Options) {
  // Drivers trust their input.
  if (Error E = spirv::validate(Shader, TargetEnvironment))
    return E;
  Expected<Reflection> Needs = reflect(Shader);
  if (!Needs)
    return Needs.takeError();
  if (Error E = checkLimits(Target, *Needs, Options))
    return E;
  Expected<std::vector<BoundDescriptor>> Bound = bindArguments(*Needs, Given);
  if (!Bound)
    return Bound.takeError();
  Expected<uint32_t> WaveSize =
      chooseWaveSize(Target, Needs->Notes, Options.WaveSize);
  if (!WaveSize)
    return WaveSize.takeError();

  Expected<VkDevice> Handle = createDevice(Vk, Target, Shader);
  if (!Handle)
    return Handle.takeError();
  Session S(Vk, Target, *Handle);
  Dispatch Job(S, *Bound);
  if (Error E = Job.createDescriptorSets())
    return E;
  if (Error E = Job.createResources())
    return E;
  if (Error E = Job.createPipeline(Shader, *Needs, *WaveSize))
    return E;
  return Job.submit(Options);
}

} // namespace dxc::vulkan
