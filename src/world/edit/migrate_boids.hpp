// Keeps the boids' states and timers true to a model that has changed.
#pragma once

#include "world/state/world_state.hpp"

namespace volery {

/// Whether all that a boid's columns refer to is as it was.
bool has_same_states(const Species& before, const Species& after);

/// A boid keeps its state by name. One whose state is gone takes `start`.
void migrate_states(WorldState& world, std::uint32_t species, const Species& before);

}  // namespace volery
