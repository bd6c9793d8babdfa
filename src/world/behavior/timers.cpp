#include "world/behavior/timers.hpp"

#include <algorithm>
#include <cmath>

namespace volery {
namespace {

/// In steps. It stops short of what 31 bits hold.
constexpr double kLongestTimer = 2e9;

}  // namespace

std::uint32_t steps_for(double seconds, double dt) {
  return static_cast<std::uint32_t>(std::min(std::ceil(seconds / dt * (1 - 1e-12)), kLongestTimer));
}

// The step of entry stays, since a trigger's draw from its range depends on it.
void rescale_timers(Flock& flock, std::uint32_t step, double ratio) {
  if (!flock.keeps(kState)) return;
  flock.keep(kAgeOffset);
  if (flock.keeps(kWait)) flock.keep(kWaitRounding);
  for (std::uint32_t slot = 0; slot < flock.size(); ++slot) {
    const double steps = step - flock.words(kEntered)[slot];
    float& offset = flock.array(kAgeOffset)[slot];
    const double age = (steps + offset) * ratio;
    offset = static_cast<float>(std::clamp(age - steps, -kLongestTimer, kLongestTimer));
    if (steps + offset < 0) offset = std::nextafter(offset, 0.F);

    if (flock.word(kWait, slot) == 0) continue;
    std::uint32_t& wait = flock.words(kWait)[slot];
    float& rounding = flock.array(kWaitRounding)[slot];
    const double left = std::max(wait - double{rounding}, 0.0) * ratio;
    wait = std::max(steps_for(left, 1), 1U);
    rounding = static_cast<float>(std::clamp(wait - left, 0.0, 1.0));
  }
}

void reset_age(Flock& flock, std::uint32_t slot, std::uint64_t step) {
  if (flock.keeps(kEntered)) flock.words(kEntered)[slot] = static_cast<std::uint32_t>(step);
  flock.set(kAgeOffset, slot, {});
}

void cancel_wait(Flock& flock, std::uint32_t slot) {
  if (flock.keeps(kWait)) flock.words(kWait)[slot] = flock.words(kNextState)[slot] = 0;
  flock.set(kWaitRounding, slot, {});
}

}  // namespace volery
