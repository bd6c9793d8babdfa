#pragma once

#include <cstdint>
#include <optional>

namespace volery {

struct Clock {
  std::uint64_t step = 0;

  /// The step and time at which `dt` last changed. Time is counted from there, so it doesn't drift.
  std::uint64_t epoch_step = 0;
  double epoch_time = 0;

  /// The fraction of a step that `advance` has left over, while poses lag by the rest of it.
  std::optional<double> left_over;

  /// The time up to which the cues have been applied, if the scene has any.
  std::optional<double> cued_time;

  /// In simulated seconds.
  double time(double dt) const { return epoch_time + static_cast<double>(step - epoch_step) * dt; }

  /// Counts the time from here on, which is needed whenever `dt` changes.
  void start_epoch(double now) {
    epoch_step = step;
    epoch_time = now;
  }
};

}  // namespace volery
