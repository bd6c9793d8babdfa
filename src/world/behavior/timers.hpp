// A boid's age in its state, and its wait for the next one. Both are counted in steps.
#pragma once

#include "space/flock.hpp"

namespace volery {

/// The fewest steps that take at least so long, but at most two billion.
std::uint32_t steps_for(double seconds, double dt);

/// Keeps each boid's age and wait in seconds. `ratio` is the old step's length over the new one's.
void rescale_timers(Flock& flock, std::uint32_t step, double ratio);

/// For a boid whose time in a state begins with the given step.
void reset_age(Flock& flock, std::uint32_t slot, std::uint64_t step);

void cancel_wait(Flock& flock, std::uint32_t slot);

}  // namespace volery
