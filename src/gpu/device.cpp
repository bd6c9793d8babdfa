#include "gpu/device.hpp"

#include "gpu/drivers.hpp"
#include "gpu/flocks.hpp"

namespace volery::gpu {
namespace {

using Physical = vk::raii::PhysicalDevice;

FloatControls float_controls_of(const Physical& physical) {
  using Properties = vk::PhysicalDeviceVulkan12Properties;
  const Properties offered =
      physical.getProperties2<vk::PhysicalDeviceProperties2, Properties>().get<Properties>();
  return {offered.shaderRoundingModeRTEFloat32 != 0,
          offered.shaderSignedZeroInfNanPreserveFloat32 != 0};
}

vk::raii::Device open_device(const Physical& physical, std::uint32_t family) {
  constexpr float kPriority = 0.5F;
  const vk::DeviceQueueCreateInfo queue({}, family, 1, &kPriority);
  const auto features = vk::PhysicalDeviceVulkan12Features().setBufferDeviceAddress(true);
  // A driver that offers this, as MoltenVK does, requires it.
  constexpr const char* kPortabilitySubset = "VK_KHR_portability_subset";
  std::vector<const char*> extensions;
  if (has_extension(physical.enumerateDeviceExtensionProperties(), kPortabilitySubset))
    extensions.push_back(kPortabilitySubset);
  return physical.createDevice(vk::DeviceCreateInfo()
                                   .setQueueCreateInfos(queue)
                                   .setPEnabledExtensionNames(extensions)
                                   .setPNext(&features));
}

}  // namespace

std::shared_ptr<Device> Device::open(std::size_t index) {
  check_process();
  static std::mutex mutex;
  // Like the drivers, these are never destroyed.
  static auto* const devices = new std::map<std::size_t, std::shared_ptr<Device>>;
  const std::lock_guard lock(mutex);
  std::shared_ptr<Device>& device = (*devices)[index];
  if (!device || device->lost_) device = std::make_shared<Device>(physical_device(index));
  return device;
}

Device::Device(vk::raii::PhysicalDevice physical)
    : physical_(std::move(physical)),
      family_(compute_family(physical_).value_or(0)),
      controls_(float_controls_of(physical_)),
      device_(open_device(physical_, family_)),
      queue_(device_.getQueue(family_, 0)),
      set_layout_(device_, vk::DescriptorSetLayoutCreateInfo().setBindings(kBindings)),
      pipeline_layout_(device_, vk::PipelineLayoutCreateInfo().setSetLayouts(*set_layout_)) {}

/// Picks a memory type from the bit set `allowed`. It prefers cached memory for mapped buffers and
/// device-local memory for others. Vulkan guarantees a type with the required flags.
std::uint32_t Device::memory_type(std::uint32_t allowed, bool mapped) const {
  using Flag = vk::MemoryPropertyFlagBits;
  const vk::MemoryPropertyFlags needed =
      mapped ? Flag::eHostVisible | Flag::eHostCoherent : vk::MemoryPropertyFlags();
  const vk::PhysicalDeviceMemoryProperties memory = physical_.getMemoryProperties();
  for (const auto wanted : {needed | (mapped ? Flag::eHostCached : Flag::eDeviceLocal), needed})
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type)
      if ((allowed >> type & 1) && (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
        return type;
  throw Fault("has no memory of the kind that is needed");
}

std::uint64_t Device::work_per_submit() const {
  // Each is an estimate of the candidates that a weak device of its kind tests in a quarter of a
  // second. Windows resets a GPU after two seconds.
  const vk::PhysicalDeviceType type = physical_.getProperties().deviceType;
  if (type == vk::PhysicalDeviceType::eDiscreteGpu) return std::uint64_t{1} << 32;
  return std::uint64_t{1} << (type == vk::PhysicalDeviceType::eCpu ? 27 : 29);
}

std::size_t Device::max_words() const {
  using Limits = vk::PhysicalDeviceVulkan11Properties;
  constexpr vk::DeviceSize kMaxOffset = vk::DeviceSize{1} << 31;  // A shader's may be 32-bit.
  const vk::DeviceSize allowed = physical_.getProperties2<vk::PhysicalDeviceProperties2, Limits>()
                                     .get<Limits>()
                                     .maxMemoryAllocationSize;
  return std::min(allowed, kMaxOffset) / sizeof(std::uint32_t);
}

Buffer Device::allocate(std::size_t words, bool mapped) const {
  using Use = vk::BufferUsageFlagBits;
  if (words > max_words())
    throw Fault("can't hold so many boids of one species in one block of its memory");
  const vk::DeviceSize bytes = words * sizeof(std::uint32_t);

  Buffer made;
  made.buffer_ = device_.createBuffer({{},
                                       bytes,
                                       Use::eTransferSrc | Use::eTransferDst | Use::eUniformBuffer |
                                           Use::eStorageBuffer | Use::eShaderDeviceAddress});
  const vk::MemoryRequirements needs = made.buffer_.getMemoryRequirements();
  const vk::MemoryAllocateFlagsInfo flags(vk::MemoryAllocateFlagBits::eDeviceAddress);
  made.memory_ =
      device_.allocateMemory({needs.size, memory_type(needs.memoryTypeBits, mapped), &flags});
  made.buffer_.bindMemory(*made.memory_, 0);
  made.words_ = words;
  made.address_ = device_.getBufferAddress(vk::BufferDeviceAddressInfo(*made.buffer_));
  if (mapped) made.mapped_ = static_cast<std::uint32_t*>(made.memory_.mapMemory(0, bytes));
  return made;
}

const Shader& Device::compile(std::span<const Instruction> code) {
  std::vector<std::uint32_t> spirv = to_spirv(code, controls_);
  {
    const std::lock_guard lock(shaders_mutex_);
    if (const auto known = shaders_.find(spirv); known != shaders_.end()) return known->second;
  }
  const vk::raii::ShaderModule module(device_, vk::ShaderModuleCreateInfo().setCode(spirv));
  const vk::PipelineShaderStageCreateInfo stage({}, vk::ShaderStageFlagBits::eCompute, *module,
                                                "main");
  Shader shader{{device_, nullptr, vk::ComputePipelineCreateInfo({}, stage, *pipeline_layout_)},
                {}};
  const std::lock_guard lock(shaders_mutex_);
  const auto [entry, is_new] = shaders_.emplace(std::move(spirv), std::move(shader));
  if (is_new) entry->second.spirv = entry->first;
  return entry->second;
}

void Device::submit(std::span<const vk::CommandBuffer> commands, vk::Fence fence) {
  device_.resetFences(fence);
  const std::lock_guard lock(queue_mutex_);
  queue_.submit(vk::SubmitInfo()
                    .setCommandBufferCount(static_cast<std::uint32_t>(commands.size()))
                    .setPCommandBuffers(commands.data()),
                fence);
}

void Device::wait(vk::Fence fence) const {
  while (device_.waitForFences(fence, true, UINT64_MAX) == vk::Result::eTimeout) continue;
}

}  // namespace volery::gpu
