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

class Device {
 public:
  /// Returns the best device, and requires that there is one. It stays open until the device is
  /// lost.
  static std::shared_ptr<Device> best();

  explicit Device(vk::raii::PhysicalDevice physical);

  const vk::raii::Device& vulkan() const { return device_; }
  std::uint32_t queue_family() const { return family_; }
  vk::DescriptorSetLayout set_layout() const { return *set_layout_; }
  vk::PipelineLayout pipeline_layout() const { return *pipeline_layout_; }
  double seconds_per_tick() const {
    return 1e-9 * physical_.getProperties().limits.timestampPeriod;
  }

  Buffer allocate(std::size_t words, bool mapped) const;

  /// Returns the compute pipeline for a tape's code. Pipelines are cached, so each is compiled
  /// once.
  vk::Pipeline pipeline_for(std::span<const Instruction> code);

  /// Submits the command buffers, and blocks until they complete.
  void execute(std::span<const vk::CommandBuffer> commands, vk::Fence fence);

 private:
  std::uint32_t memory_type(std::uint32_t allowed, bool mapped) const;

  vk::raii::PhysicalDevice physical_;
  std::uint32_t family_;
  FloatControls controls_;
  vk::raii::Device device_;
  vk::raii::Queue queue_;
  vk::raii::DescriptorSetLayout set_layout_;
  vk::raii::PipelineLayout pipeline_layout_;
  std::map<std::vector<std::uint32_t>, vk::raii::Pipeline> pipelines_;  ///< Keyed by SPIR-V.
  std::mutex queue_mutex_, pipelines_mutex_;
  std::atomic<bool> lost_ = false;
};

}  // namespace volery::gpu
