#pragma once

#include <memory>
#include <optional>
#include <string>

#include "gpu/flocks.hpp"
#include "world/device/support.hpp"
#include "world/step/step_cache.hpp"

namespace volery {

/// Chooses where a world's steps run, takes them there if that is a GPU, and survives its faults.
class Device final : private FlockStore::Mirror {
 public:
  Device(WorldState& world, StepCache& cache) : world_(world), cache_(cache) {}
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  /// Takes "cpu", "gpu" or "auto".
  void choose(std::string_view name);
  void copy_choice(const Device& other);

  /// Where the next step will run, and why that is the CPU though a GPU was asked for.
  std::string name() const;
  std::string why_cpu() const;
  bool is_chosen() const;
  bool is_cpu_only() const { return wanted_ == Wanted::kCpu; }

  /// Whether "gpu" was asked for, so that what can't run there has to be refused.
  bool is_required() const { return wanted_ == Wanted::kGpu && fault_.empty(); }

  /// Refuses a model, goal or obstacle if a GPU is required and can't run it.
  template <class Item>
  void check(const Item& item) const {
    if (is_required()) refuse(unsupported_on_gpu(item));
  }
  static void refuse(const std::optional<Unsupported>& unsupported);

  /// The GPU with the boids on it, or null if the next step can't run there.
  gpu::Flocks* upload();

  /// False if the step has to be taken on the CPU after all.
  bool step();

  /// None unless the GPU is ahead of the host.
  std::optional<Headings> sum_headings();

 private:
  enum class Wanted : std::uint8_t { kCpu, kGpu, kAuto };

  void download(std::span<Flock> flocks) override;
  void open();

  /// Throws a `gpu::Fault` unless a small flock comes out on the GPU as it does on the CPU.
  static void run_trial();

  /// False if the world has had to go on without the GPU.
  bool guarded(FunctionRef<void()> work);
  void abandon(const gpu::Fault& fault);

  WorldState& world_;
  StepCache& cache_;
  Wanted wanted_ = Wanted::kCpu;
  std::string fault_;  ///< Why the GPU was given up.
  std::unique_ptr<gpu::Flocks> gpu_;
  Clock host_clock_;  ///< As it was when the host last had the boids.
  double host_time_ = 0;
};

}  // namespace volery
