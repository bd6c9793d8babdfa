#include "gpu/device.hpp"

#include <algorithm>

#include "gpu/flocks.hpp"

#ifndef _WIN32
#include <unistd.h>
#endif

namespace volery::gpu {
namespace {

using Physical = vk::raii::PhysicalDevice;

/// Throws in a forked child. A driver's threads don't survive a fork, so the child would wait for
/// them forever.
void check_process() {
#ifndef _WIN32
  static const pid_t first_user = getpid();
  if (getpid() != first_user)
    throw Fault("can't be used in a forked process whose parent has used it");
#endif
}

/// Returns the first queue family that supports compute, or the number of families if none does.
std::uint32_t compute_family(const Physical& physical) {
  const std::vector families = physical.getQueueFamilyProperties();
  const auto found = std::find_if(families.begin(), families.end(), [](const auto& family) {
    return static_cast<bool>(family.queueFlags & vk::QueueFlagBits::eCompute);
  });
  return static_cast<std::uint32_t>(found - families.begin());
}

bool is_usable(const Physical& physical) {
  using Features = vk::PhysicalDeviceVulkan12Features;
  return physical.getProperties().apiVersion >= VK_API_VERSION_1_2 &&
         physical.getFeatures2<vk::PhysicalDeviceFeatures2, Features>()
             .get<Features>()
             .bufferDeviceAddress &&
         compute_family(physical) < physical.getQueueFamilyProperties().size();
}

/// Ranks a device: 0 for a discrete GPU, 2 for a software driver, and 1 for any other.
int rank_of(const Physical& physical) {
  const vk::PhysicalDeviceType type = physical.getProperties().deviceType;
  if (type == vk::PhysicalDeviceType::eDiscreteGpu) return 0;
  return type == vk::PhysicalDeviceType::eCpu ? 2 : 1;
}

/// The process-wide Vulkan state. It is never destroyed, because a driver may be unloaded first at
/// exit.
struct Drivers {
  std::optional<vk::raii::Context> context;
  vk::raii::Instance instance = nullptr;
  std::vector<Physical> usable;  ///< Sorted by rank, the best first.
  std::vector<DeviceName> names;
  std::mutex mutex;
  std::shared_ptr<Device> open;

  Drivers() {
    check_process();
    try {
      const vk::ApplicationInfo about(nullptr, 0, "Volery", 0, VK_API_VERSION_1_2);
      instance = context.emplace().createInstance(vk::InstanceCreateInfo({}, &about));
      for (Physical& physical : instance.enumeratePhysicalDevices())
        if (is_usable(physical)) usable.push_back(std::move(physical));
    } catch (const std::runtime_error&) {
      return;  // Vulkan or its drivers are missing, so there is no device
    }
    std::stable_sort(usable.begin(), usable.end(),
                     [](const auto& a, const auto& b) { return rank_of(a) < rank_of(b); });
    for (const Physical& physical : usable)
      names.push_back({physical.getProperties().deviceName.data(), rank_of(physical) == 2});
  }

  static Drivers& loaded() {
    static auto* const drivers = new Drivers;
    return *drivers;
  }
};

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
  return physical.createDevice(
      vk::DeviceCreateInfo().setQueueCreateInfos(queue).setPNext(&features));
}

constexpr std::array kBindings{
    vk::DescriptorSetLayoutBinding(0, vk::DescriptorType::eUniformBufferDynamic, 1,
                                   vk::ShaderStageFlagBits::eCompute),
    vk::DescriptorSetLayoutBinding(1, vk::DescriptorType::eStorageBuffer, 1,
                                   vk::ShaderStageFlagBits::eCompute)};

}  // namespace

std::span<const DeviceName> list_devices() { return Drivers::loaded().names; }

std::shared_ptr<Device> Device::best() {
  check_process();
  Drivers& drivers = Drivers::loaded();
  const std::lock_guard lock(drivers.mutex);
  if (!drivers.open || drivers.open->lost_)
    drivers.open = std::make_shared<Device>(drivers.usable.at(0));
  return drivers.open;
}

Device::Device(vk::raii::PhysicalDevice physical)
    : physical_(std::move(physical)),
      family_(compute_family(physical_)),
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

Buffer Device::allocate(std::size_t words, bool mapped) const {
  using Limits = vk::PhysicalDeviceVulkan11Properties;
  using Use = vk::BufferUsageFlagBits;
  const vk::DeviceSize bytes = words * sizeof(std::uint32_t);
  if (bytes > physical_.getProperties2<vk::PhysicalDeviceProperties2, Limits>()
                  .get<Limits>()
                  .maxMemoryAllocationSize)
    throw Fault("can't hold so many boids of one species in one block of its memory");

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

vk::Pipeline Device::pipeline_for(std::span<const Instruction> code) {
  check_process();
  std::vector<std::uint32_t> spirv = to_spirv(code, controls_);
  const std::lock_guard lock(pipelines_mutex_);
  if (const auto known = pipelines_.find(spirv); known != pipelines_.end()) return *known->second;
  const vk::raii::ShaderModule shader(device_, vk::ShaderModuleCreateInfo().setCode(spirv));
  const vk::PipelineShaderStageCreateInfo stage({}, vk::ShaderStageFlagBits::eCompute, *shader,
                                                "main");
  vk::raii::Pipeline pipeline(device_, nullptr,
                              vk::ComputePipelineCreateInfo({}, stage, *pipeline_layout_));
  return *pipelines_.emplace(std::move(spirv), std::move(pipeline)).first->second;
}

void Device::execute(std::span<const vk::CommandBuffer> commands, vk::Fence fence) {
  check_process();
  try {
    device_.resetFences(fence);
    {
      const std::lock_guard lock(queue_mutex_);
      queue_.submit(vk::SubmitInfo()
                        .setCommandBufferCount(static_cast<std::uint32_t>(commands.size()))
                        .setPCommandBuffers(commands.data()),
                    fence);
    }
    while (device_.waitForFences(fence, true, UINT64_MAX) == vk::Result::eTimeout) continue;
  } catch (const vk::DeviceLostError&) {
    lost_ = true;
    throw;
  }
}

}  // namespace volery::gpu
