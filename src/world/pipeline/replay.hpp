// The host's edits of boids, in a form that can be made again a step later. Each owns its input,
// and passes over the boids that have died since.
#pragma once

#include "world/edit/boid_edits.hpp"
#include "world/pipeline/pipeline.hpp"

namespace volery::replay {

Replay add(std::span<const Boid> boids);
Replay remove(std::span<const Id> ids);
Replay update_fields(std::vector<BoidUpdate> updates);
Replay set_state(std::span<const Id> ids, std::string_view state);
Replay set_species(std::span<const Id> ids, std::uint32_t species);
Replay set_forces(std::span<const Id> ids, std::span<const Vector> forces);
Replay set_all_forces(const WorldState& world, std::span<const float> forces);
Replay set_trait(Trait trait, std::span<const Id> ids, std::span<const float> values);

}  // namespace volery::replay
