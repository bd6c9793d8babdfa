// Writes whole boids into a world. They have been checked, and each species is an index.
#pragma once

#include <span>

#include "world/state/world_state.hpp"

namespace volery {

inline Id next_id(const WorldState& world) { return static_cast<Id>(world.boids.ids().next_id()); }

/// Makes sure that appending these can't fail.
void reserve_boids(WorldState& world, std::span<const Boid> boids);
void append_boid(WorldState& world, const Boid& boid, Id id);

/// Keeps the column of masses if this boid needs it.
void keep_mass_of(WorldState& world, const Boid& boid);
void write_boid(WorldState& world, const Boid& boid, BoidLocation location);

/// Takes living ids in ascending order.
void erase_boids(WorldState& world, std::span<const Id> ids);

}  // namespace volery
