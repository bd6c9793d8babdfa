#pragma once

#include "world/state/world_state.hpp"

namespace volery {

/// Spawns the boids that have fallen due since a time, in seconds.
void run_emitters(WorldState& world, double time_before);

}  // namespace volery
