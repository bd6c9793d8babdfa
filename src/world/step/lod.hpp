// The level of detail: who steers, coasts or sleeps in a step. docs/how-to/speed.md states the
// rules.
#pragma once

#include <array>

#include "world/state/world_state.hpp"

namespace volery {

/// For how many steps of `dt` seconds a boid holds its steering.
int coasting_interval(double dt);

struct LodPlan {
  /// How many of each species aren't dormant, and so have to be indexed.
  std::array<std::uint32_t, kMaxSpecies> indexed{};
  SpeciesSet steer_ahead;  ///< The species of which some boid does.
};

/// Gives each boid its `LodLevel` for the coming step, and moves the dormant ones to the end of
/// their flock.
LodPlan assign_lod(WorldState& world);

/// Visits the runs of consecutive boids that are awake.
void for_each_awake_run(const Flock& flock, Range slots, FunctionRef<void(Range)> visit);

}  // namespace volery
