// The host's changes to boids. `World` documents the calls of the same names. Each checks all of
// its input before it changes anything, or applies the edits that are pending.
#pragma once

#include <span>

#include "scene/traits.hpp"
#include "world/engine.hpp"

namespace volery {

/// For a world that has none yet. They keep their ids.
void add_first_boids(Engine& engine, std::span<const Boid> given);

Id add_boids(Engine& engine, std::span<const Boid> given);
void remove_boids(Engine& engine, std::span<const Id> ids);

/// Where `keeps_position` holds for an entry's index, the boid stays where the edits leave it.
void update_boids(Engine& engine, std::span<const Boid> given,
                  FunctionRef<bool(std::size_t)> keeps_position);

void update_fields(Engine& engine, std::size_t count,
                   FunctionRef<BoidUpdate(std::size_t)> update_at);

void set_species(Engine& engine, std::span<const Id> ids, std::uint32_t species);
void set_state(Engine& engine, std::span<const Id> ids, std::string_view name);

// Pending edits have no effect on these.
void set_trait(WorldState& world, Trait trait, std::span<const Id> ids,
               std::span<const float> values);
void set_forces(WorldState& world, std::span<const Id> ids, std::span<const Vector> forces);
/// Takes a number for each boid in id order, and each of the world's axes.
void set_all_forces(WorldState& world, std::span<const float> forces);

}  // namespace volery
