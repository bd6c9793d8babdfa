// Puts one boid into a state, and into the gait that goes with it.
#pragma once

#include "world/state/world_state.hpp"

namespace volery {

/// For a boid that is new to its species.
void reset_behavior(WorldState& world, BoidLocation boid, std::uint32_t state);

/// Returns whether the boid takes off for it.
bool enter_state(WorldState& world, BoidLocation boid, std::uint32_t state);

/// Fits a boid's footing to its gait, and returns whether it takes off for that.
bool sync_footing(WorldState& world, BoidLocation boid);

/// A boid that is outside a tank of its state travels there, and passes its walls on the way in.
void sync_tank_entry(WorldState& world, BoidLocation boid);

/// Moves a boid out of the solids that stop it now, which they may not have done before.
void leave_solids(WorldState& world, BoidLocation boid);

void release_spot(WorldState& world, BoidLocation boid);

/// A boid that was perched flies back to its spot.
void dislodge(Flock& flock, std::uint32_t slot);

/// Whether the solids leave any free point for a boid in another role.
bool has_room(const WorldState& world, const Solids& solids, const Role& role, BoidLocation boid);

}  // namespace volery
