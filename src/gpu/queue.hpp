#pragma once

#include <functional>

#include "gpu/flocks.hpp"
#include "gpu/kernel.hpp"
#include "gpu/work_meter.hpp"

namespace volery::gpu {

/// Any call of a `Queue` may throw this when a kernel has voided a submit. The boids' front buffers
/// are intact, and the step has to be queued again from its start.
struct Retry : std::exception {};

/// One world's command queue. Commands run in order, but are only guaranteed to have run after
/// `finish`. They are sliced into as many submits as their work needs. Offsets and sizes are in
/// 32-bit words.
class Queue {
 public:
  Queue(std::shared_ptr<Device> device, const Runner& runner);

  /// Grows a buffer to at least `words`. Growing discards the contents and fills it with zeros.
  void reserve(Buffer& buffer, std::size_t words);

  /// Frees a buffer that no queued command uses.
  void release(Buffer& buffer);

  /// Makes room for this many words of downloads in one submit, up to a limit.
  void reserve_readback(std::size_t words);

  void fill(const Buffer& buffer, std::size_t first, std::size_t words, std::uint32_t value = 0);
  void upload(const Buffer& buffer, std::size_t first, std::size_t words, const void* from);
  void download(const Buffer& buffer, std::size_t first, std::size_t words, void* to);

  /// Queues `body` once for each invocation index below `count`. Its cost must be small and fixed.
  void run(Kernel& kernel, std::uint32_t count, FunctionRef<void(const Words&)> body);

  /// The same for a body that charges its loops to a meter. It is skipped in a void submit.
  void run_search(Kernel& kernel, std::uint32_t count,
                  FunctionRef<void(const Words&, WorkMeter&)> body);

  /// Call this while a kernel is being recorded.
  SubmitStatus status() const { return SubmitStatus(status_.address()); }

  /// Submits the queued commands, waits for them, and completes the downloads.
  void finish();

  /// Registers how to undo a change on the host that is right only if the queued commands run.
  void if_discarded(std::function<void()> undo) { undos_.push_back(std::move(undo)); }

  /// Drops the commands that have not been submitted.
  void discard();

  /// Lets the searches' slices grow again if they have been far below their budget.
  void relax_slices();

  /// Whether a shader, or a branch of one, has had its first run since `mark_verified`.
  bool ran_unverified_code() const { return ran_unverified_code_; }
  void mark_verified() { ran_unverified_code_ = false; }

  /// Starts adding each phase's device time to `profile`. Null stops profiling.
  void profile_into(Profile* profile);

  /// Returns the device memory in use: the buffers from `reserve`, and the parameter buffer.
  std::uint64_t bytes_held() const { return words_held_ * sizeof(std::uint32_t); }

 private:
  struct Download {
    std::size_t staged, words;
    void* to;
  };

  std::size_t begin_command(std::size_t staged_words, std::uint64_t work);
  const vk::raii::CommandBuffer& commands();
  void end_command(const char* phase);
  void copy(const Buffer& from, std::size_t source, const Buffer& to, std::size_t target,
            std::size_t words);
  void note_coverage(const Shader& shader, const Tape& tape);
  void dispatch(const Kernel& kernel, const Shader& shader, std::uint32_t count,
                std::uint64_t work_each);
  SubmitStatus::Code submit_and_wait();
  void complete_downloads();
  void add_times();

  std::shared_ptr<Device> device_;
  const Runner& runner_;
  std::uint64_t max_work_;  ///< Of one submit.
  Buffer staging_, readback_;
  Buffer parameters_;  ///< A device-local copy, at the same offsets as in `staging_`.
  Buffer status_;
  vk::raii::DescriptorPool descriptor_pool_;
  vk::raii::DescriptorSet descriptors_;
  vk::raii::CommandPool command_pool_;
  vk::raii::CommandBuffers command_buffers_;  ///< One that copies the parameters, and the rest.
  vk::raii::Fence fence_;
  vk::raii::QueryPool timestamps_ = nullptr;
  bool broken_ = false;  ///< Whether a fault has left the buffers in an unknown state.
  std::uint64_t words_held_ = 0;
  Profile* profile_ = nullptr;

  // These describe the submit that is being recorded.
  bool recording_ = false;
  std::size_t staged_ = 0, read_back_ = 0;
  std::uint64_t work_ = 0;
  std::vector<vk::BufferCopy> parameter_copies_;
  std::vector<Download> downloads_;
  std::vector<const char*> phases_;  ///< The profile phase of each command.
  std::vector<std::function<void()>> undos_;

  std::uint64_t search_work_ = WorkMeter::kBlock;  ///< What one invocation is expected to charge.
  std::uint64_t peak_work_ = 0;                    ///< The most that the meters of a submit have.

  std::map<const Shader*, std::vector<bool>> coverage_;  ///< Which of `Tape::flags` each has had.
  bool ran_unverified_code_ = false;
};

}  // namespace volery::gpu
