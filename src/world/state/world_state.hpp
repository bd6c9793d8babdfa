#pragma once

#include <set>
#include <string>

#include "cpu/kernels.hpp"
#include "gait/perches.hpp"
#include "solid/solids.hpp"
#include "space/index.hpp"
#include "volery/world.hpp"
#include "world/behavior/event_log.hpp"
#include "world/behavior/goals.hpp"
#include "world/direction/formations.hpp"
#include "world/state/clock.hpp"
#include "world/state/flock_store.hpp"
#include "world/state/handles.hpp"

namespace volery {

/// All that a world is at one moment. The phases of a step, the edits and the queries are functions
/// of this, and each part guards its own consistency.
struct WorldState {
  explicit WorldState(const Options& options)
      : runner(options.jobs, options.threads),
        simd(find_target(options.simd)),
        scans(scans_for(simd)),
        kernels(kernels_for(simd)) {}

  double time() const { return clock.time(model.dt); }

  /// The state that a boid is in, or its species if that has none.
  const Role& role_at(BoidLocation boid) const {
    return model.species[boid.species].role(boids.layout()[boid.species].word(kState, boid.slot));
  }

  /// The solids that a boid is sure to be outside of.
  SolidSet solids_stopping(BoidLocation boid) const {
    const SolidSet all = solids.set().stopping(role_at(boid).index);
    return boids.layout()[boid.species].word(kEnteringTank, boid.slot) != 0
               ? all.without_state_tanks(boid.species)
               : all;
  }

  // These four say how the world computes, which never changes a result.
  Runner runner;
  SimdTarget simd;
  Scans scans;
  Kernels kernels;

  Model model;
  Handles handles;
  Clock clock;
  Vec3d origin_shift;  ///< The sum of all shifts of the origin.
  FlockStore boids;
  Solids solids;
  Goals goals;
  Formations formations;
  Perches perches;
  EventLog events;
  std::set<std::string> incidents;  ///< Warnings of what has happened since the start or a restore.

  /// Orientations, and wing beats and strides, are each kept from the first time that they are
  /// read.
  bool has_poses = false, has_animation = false;
};

}  // namespace volery
