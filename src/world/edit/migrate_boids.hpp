// Keeps the boids' states, timers and spots true to a model that has changed.
#pragma once

#include <vector>

#include "world/state/world_state.hpp"

namespace volery {

/// Builds the perches anew, and marks the spots that boids have claimed.
void rebuild_perches(WorldState& world);

/// A claim stays with its place in its perch. Returns the ids of the perched boids that were
/// carried along, which they are only if `carries`.
std::vector<Id> migrate_spots(WorldState& world, const std::vector<Perch>& before, bool carries);

/// Whether all that a boid's columns refer to is as it was.
bool has_same_states(const Species& before, const Species& after);

/// A boid keeps its state by name. One whose state is gone takes `start`.
void migrate_states(WorldState& world, std::uint32_t species, const Species& before);

}  // namespace volery
