#include "world/device/device_race.hpp"

#include <algorithm>

namespace volery {

void DeviceRace::add_step(bool on_gpu, double seconds) {
  constexpr int kTimedSteps = 4, kMaxPatience = 256;
  if (on_gpu != wants_gpu()) return;
  double& best = on_gpu ? gpu_seconds_ : cpu_seconds_;
  if (stage_ != Stage::kDecided) {
    best = std::min(best, seconds);
    if (++steps_ < kTimedSteps) return;
    stage_ = on_gpu || cpu_seconds_ < kRoundTrip ? Stage::kDecided : Stage::kTimingGpu;
    steps_ = 0;
    return;
  }
  // The flock, its scene or the host's reads have changed if the winner's time has. The patience
  // grows, so that a machine with uneven timing seldom tries the loser.
  steps_ = seconds > 2 * best || seconds < best / 2 ? steps_ + 1 : 0;
  if (steps_ < patience_) return;
  const int patience = std::min(2 * patience_, kMaxPatience);
  *this = {};
  patience_ = patience;
}

}  // namespace volery
