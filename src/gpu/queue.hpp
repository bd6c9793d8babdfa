#pragma once

#include "gpu/device.hpp"
#include "gpu/flocks.hpp"
#include "shader/values.hpp"

namespace volery::gpu {

/// A compute shader. It is recorded again on every run to collect its parameters, and recompiled
/// only if its code changes.
struct Kernel {
  /// What a failed run corrupts: only the kernel's output, or the boids' state.
  enum Risks : std::uint32_t { kOutputOnly = 1, kBoidState = 2 };

  explicit Kernel(const char* in_phase, Risks at_risk = kBoidState)
      : phase(in_phase), risks(at_risk) {}

  const char* phase;  ///< Its name in a profile.
  Risks risks;
  Tape tape;
  vk::Pipeline pipeline;
};

/// One world's command queue. Commands run in order, but are only guaranteed to have run after
/// `finish`. Offsets and sizes are in 32-bit words.
class Queue {
 public:
  Queue();

  /// Grows a buffer to at least `words`. Growing discards the contents and fills it with zeros.
  void reserve(Buffer& buffer, std::size_t words);

  void fill(const Buffer& buffer, std::size_t first, std::size_t words, std::uint32_t value = 0);
  void upload(const Buffer& buffer, std::size_t first, std::size_t words, const void* from);
  void download(const Buffer& buffer, std::size_t first, std::size_t words, void* to);

  /// Queues a dispatch that runs `body` once for each invocation index below `count`.
  void run(Kernel& kernel, std::uint32_t count, FunctionRef<void(const Words&)> body);

  /// Submits the queued commands, waits for them, and completes the downloads.
  void finish();

  /// Cancels the pending downloads, whose destinations may have been freed.
  void drop_downloads() { downloads_.clear(); }

  /// Starts adding each phase's device time to `profile`. Null stops profiling.
  void profile_into(Profile* profile);

  /// Returns the device memory in use: the buffers from `reserve`, and the parameter buffer.
  std::uint64_t bytes_held() const { return words_held_ * sizeof(std::uint32_t); }

 private:
  struct Download {
    std::size_t staged, words;
    void* to;
  };

  /// Reserves words in the staging buffer, and returns their offset.
  std::size_t stage(std::size_t words);
  const vk::raii::CommandBuffer& commands();
  void end_command(const char* phase);
  void copy(const Buffer& from, std::size_t source, const Buffer& to, std::size_t target,
            std::size_t words);
  void submit();
  void add_times();

  std::shared_ptr<Device> device_;
  Buffer staging_;
  Buffer parameters_;  ///< A device-local copy, at the same offsets as in `staging_`.
  Buffer status_;
  vk::raii::DescriptorPool descriptor_pool_;
  vk::raii::DescriptorSet descriptors_;
  vk::raii::CommandPool command_pool_;
  vk::raii::CommandBuffers command_buffers_;  ///< One that copies the parameters, and the rest.
  vk::raii::Fence fence_;
  vk::raii::QueryPool timestamps_ = nullptr;

  bool recording_ = false;
  bool broken_ = false;  ///< Whether a fault has left the buffers in an unknown state.
  std::size_t staged_ = 0;
  std::uint64_t words_held_ = 0;
  std::vector<vk::BufferCopy> parameter_copies_;
  std::vector<Download> downloads_;
  std::vector<const char*> phases_;  ///< The profile phase of each queued command.
  Profile* profile_ = nullptr;
};

}  // namespace volery::gpu
