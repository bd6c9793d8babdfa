#pragma once

#include "io/output_file.hpp"
#include "volery/world.hpp"
#include "world/engine.hpp"

namespace volery {

/// The engine behind a world, for the library's own calls and the project's programs and tests.
struct WorldAccess {
  /// With the boids on the host and all edits applied, which even a read must see.
  static Engine& engine(const World& world) {
    world.engine_->sync();
    return *world.engine_;
  }

  /// Null unless the next step runs on a GPU, which then has the boids.
  static gpu::Flocks* on_gpu(const World& world) {
    return world.engine_->send_to_gpu() ? world.engine_->gpu_flocks() : nullptr;
  }

  /// Takes a step whose events add to those of the last ones.
  static void step_on(World& world) {
    const DefaultFloats floats;
    world.engine_->step_once();
  }

  /// The same with the edits still waiting, for calls that apply them once they know that they
  /// won't be refused.
  static Engine& engine_before_edits(const World& world) {
    world.engine_->fetch();
    return *world.engine_;
  }

  /// This leaves the edits waiting too.
  static const Model& model(const World& world) { return world.engine_->model(); }

  static std::uint64_t checkpoint_size(const World& world);
  static void write_checkpoint(const World& world, OutputFile& file);
};

}  // namespace volery
