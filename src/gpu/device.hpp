// The Vulkan device that all worlds of a process share, with its shaders.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <vulkan/vulkan_raii.hpp>

#include "shader/spirv.hpp"

namespace volery::gpu {

/// An array of 32-bit words in device-local or host-visible memory.
class Buffer {
 public:
  Buffer() = default;

  vk::Buffer handle() const { return *buffer_; }
  std::size_t words() const { return words_; }

  /// Returns a word's device address, for use in a shader. The host must not dereference it.
  template <class T = std::uint32_t>
  T* address(std::size_t word = 0) const {
    const auto number = static_cast<std::uintptr_t>(address_ + word * sizeof(std::uint32_t));
    return words_ == 0 ? nullptr
                       : reinterpret_cast<T*>(number);  // NOLINT(performance-no-int-to-ptr)
  }

  std::uint32_t* mapped() const { return mapped_; }

 private:
  friend class Device;

  vk::raii::DeviceMemory memory_ = nullptr;
  vk::raii::Buffer buffer_ = nullptr;
  std::size_t words_ = 0;
  std::uint64_t address_ = 0;
  std::uint32_t* mapped_ = nullptr;
};

/// What every shader binds: its fixed parameters, and their rows.
inline constexpr std::array kBindings{
    vk::DescriptorSetLayoutBinding(0, vk::DescriptorType::eUniformBufferDynamic, 1,
                                   vk::ShaderStageFlagBits::eCompute),
    vk::DescriptorSetLayoutBinding(1, vk::DescriptorType::eStorageBuffer, 1,
                                   vk::ShaderStageFlagBits::eCompute)};

struct Shader {
  vk::raii::Pipeline pipeline;
  std::span<const std::uint32_t> spirv;
};

class Device {
 public:
  /// Takes an index into `list_devices().usable`. A device stays open until it is lost.
  static std::shared_ptr<Device> open(std::size_t index);

  explicit Device(vk::raii::PhysicalDevice physical);

  const vk::raii::Device& vulkan() const { return device_; }
  std::uint32_t queue_family() const { return family_; }
  vk::DescriptorSetLayout set_layout() const { return *set_layout_; }
  vk::PipelineLayout pipeline_layout() const { return *pipeline_layout_; }
  double seconds_per_tick() const {
    return 1e-9 * physical_.getProperties().limits.timestampPeriod;
  }

  /// The work that one submit may hold, in units of testing one candidate neighbor.
  std::uint64_t work_per_submit() const;

  /// The size of the largest buffer.
  std::size_t max_words() const;
  Buffer allocate(std::size_t words, bool mapped) const;

  /// Returns the shader for a tape's code. Shaders are cached, and live as long as the device.
  const Shader& compile(std::span<const Instruction> code);

  void submit(std::span<const vk::CommandBuffer> commands, vk::Fence fence);
  void wait(vk::Fence fence) const;
  void mark_lost() { lost_ = true; }

 private:
  std::uint32_t memory_type(std::uint32_t allowed, bool mapped) const;

  vk::raii::PhysicalDevice physical_;
  std::uint32_t family_;
  FloatControls controls_;
  vk::raii::Device device_;
  vk::raii::Queue queue_;
  vk::raii::DescriptorSetLayout set_layout_;
  vk::raii::PipelineLayout pipeline_layout_;
  std::map<std::vector<std::uint32_t>, Shader> shaders_;  ///< Keyed by SPIR-V.
  std::mutex queue_mutex_, shaders_mutex_;
  std::atomic<bool> lost_ = false;
};

}  // namespace volery::gpu
