#pragma once

#include <cstdint>

namespace volery {

/// Decides between the CPU and a GPU for the device "auto", by timing a few steps on each. Their
/// bits are the same, so those are ordinary steps of the world.
class DeviceRace {
 public:
  enum class Stage : std::uint8_t { kTimingCpu, kTimingGpu, kDecided };

  /// Below this many seconds, a CPU's step takes less than a GPU's round trip alone.
  static constexpr double kRoundTrip = 1e-4;

  Stage stage() const { return stage_; }
  bool wants_gpu() const {
    return stage_ == Stage::kTimingGpu ||
           (stage_ == Stage::kDecided && gpu_seconds_ < cpu_seconds_);
  }

  /// The fastest step of each. It is `kUntimed` where there was none.
  double cpu_seconds() const { return cpu_seconds_; }
  double gpu_seconds() const { return gpu_seconds_; }
  static constexpr double kUntimed = 1e30;

  /// Takes the time of a step, with any transfers since the one before.
  void add_step(bool on_gpu, double seconds);

 private:
  Stage stage_ = Stage::kTimingCpu;
  double cpu_seconds_ = kUntimed, gpu_seconds_ = kUntimed;
  /// Counts the steps timed in this stage or, once decided, the unusual ones in a row.
  int steps_ = 0;
  int patience_ = 16;  ///< How many unusual steps start a new race.
};

}  // namespace volery
