// Gives boids their spots on the perches, and keeps their claims true as those change.
#pragma once

#include <vector>

#include "world/state/world_state.hpp"

namespace volery {

/// Finds a spot that a boid can reach, or a new way to the one that it has. A boid that finds none
/// flies on freely. `seekers` is how many boids ask in this step.
void seek_spot(WorldState& world, BoidLocation boid, std::size_t seekers);

/// Builds the perches anew, and marks the spots that boids have claimed. `solids` is as for
/// `Perches`.
void rebuild_perches(WorldState& world, const Solids* solids);

/// Builds the perches anew, and keeps each claim with its place on its perch. If the perches have
/// `moved`, it returns the ids of the sitters that it has carried along.
std::vector<Id> migrate_spots(WorldState& world, const Solids* solids, bool moved);

/// Brings the spots that were found on obstacles up to date with the solids.
void sync_perches(WorldState& world);

}  // namespace volery
