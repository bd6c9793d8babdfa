#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "gpu/flocks.hpp"
#include "world/device/device_choice.hpp"
#include "world/device/device_race.hpp"
#include "world/device/support.hpp"
#include "world/step/step_cache.hpp"

namespace volery {

/// Chooses where a world's steps run, takes them there if that is a GPU, and survives its faults.
class Device final : private FlockStore::Mirror {
 public:
  Device(WorldState& world, StepCache& cache) : world_(world), cache_(cache) {}
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  /// For a GPU, the caller must have checked that the scene can run there.
  void choose(DeviceChoice choice);

  /// Continues on the CPU until the next `choose`, with a reason for `why_cpu`.
  void give_up(std::string reason);
  void copy_choice(const Device& other);

  /// Where the next step will run, and why that is the CPU though a GPU was asked for.
  std::string name() const;
  std::string why_cpu() const;
  bool is_chosen() const;
  bool is_cpu_only() const { return wanted_ == DeviceChoice::kCpu; }

  /// Whether "gpu" was asked for, so that what can't run there has to be refused.
  bool is_required() const { return wanted_ == DeviceChoice::kGpu && fault_.empty(); }

  /// Refuses a model, goal or obstacle if a GPU is required and can't run it.
  template <class Item>
  void check(const Item& item) const {
    if (is_required()) refuse(unsupported_on_gpu(item));
  }
  static void refuse(const std::optional<Unsupported>& unsupported);

  /// The GPU with the boids on it, or null if the next step can't run there.
  gpu::Flocks* upload();

  /// These enclose a whole step. The second throws what `verify_step` has found.
  void begin_step();
  void end_step();

  /// Steers and moves the boids and updates their poses. If it returns false, the CPU has to do
  /// that after all, and `verify_step` must follow.
  bool step();
  void verify_step();

  /// None unless the GPU is ahead of the host.
  std::optional<Headings> sum_headings();

 private:
  void download(std::span<Flock> flocks) override;
  void open(std::optional<std::size_t> wanted_index);
  std::string why_no_gpu() const;

  /// False if the world has had to go on without the GPU.
  bool guarded(FunctionRef<void()> work);
  void abandon(const gpu::Fault& fault);

  WorldState& world_;
  StepCache& cache_;
  DeviceChoice::Kind wanted_ = DeviceChoice::kCpu;
  std::string fault_;      ///< Why the GPU was given up.
  std::size_t index_ = 0;  ///< In `gpu::list_devices().usable`.
  std::shared_ptr<gpu::Flocks> gpu_;
  Clock host_clock_;  ///< As it was when the host last had the boids.
  double host_time_ = 0;

  /// Where the present step runs. One that is verified runs on both.
  enum class Ran : std::uint8_t { kOnCpu, kOnGpu, kOnBoth } ran_ = Ran::kOnCpu;
  std::optional<gpu::Fault> failed_verification_;
  std::uint64_t gpu_steps_ = 0, last_verified_ = 0;

  DeviceRace race_;
  std::chrono::steady_clock::time_point step_start_;
  double download_seconds_ = 0;  ///< Since the last step ended.
};

}  // namespace volery
