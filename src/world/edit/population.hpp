#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "world/state/world_state.hpp"

namespace volery {

/// The boids that go and come when species change.
struct PopulationChange {
  std::vector<Id> leaving;     ///< In ascending order.
  std::vector<Boid> arriving;  ///< With their new ids, and the new model's indices.

  bool is_empty() const { return leaving.empty() && arriving.empty(); }
};

/// How many boids a species is to have. Boids come and go in a run, so the count only applies if it
/// is new, or if it was set again.
std::uint32_t wanted_size(const Flock& flock, const Species& before, const Species& after,
                          bool was_set);

/// Takes how many boids each old species keeps, the oldest first, and how many each new one spawns.
/// A spawn that finds no room is an `Error`.
PopulationChange plan_population(WorldState& world, std::span<const std::uint32_t> kept,
                                 const Model& model, const Solids& solids,
                                 std::span<const std::uint32_t> spawned);

}  // namespace volery
