#pragma once

#include "volery/world.hpp"
#include "world/edit/boid_edits.hpp"
#include "world/pipeline/pipeline.hpp"
#include "world/query/queries.hpp"
#include "world/step/step.hpp"

namespace volery {

/// The engine behind a world, for the library's own calls and the project's programs and tests.
struct WorldAccess {
  static Engine& engine(const World& world) { return *world.engine_; }

  /// With the pending edits applied, which even a read must see.
  static const WorldState& state(const World& world) {
    // A fault of the GPU may set the clock back, so it has to show before anything is read.
    world.engine_->unsettled().boids.read();
    return world.engine_->settled();
  }

  /// For a copy or a checkpoint, which includes any step that is under way.
  static Engine& latest(const World& world) {
    return world.pipeline_ ? world.pipeline_->latest(*world.engine_) : *world.engine_;
  }

  /// This leaves the edits pending.
  static const Model& model(const World& world) { return world.engine_->model(); }
};

}  // namespace volery
