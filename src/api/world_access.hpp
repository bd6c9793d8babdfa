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

  // These leave the edits waiting, at least if they are refused.
  static void set_all_forces(World& world, std::span<const float> forces) {
    world.engine_->set_all_forces(forces);
  }
  static void list_pairs(World& world, std::optional<float> radius,
                         const std::function<Engine::GraphArrays(std::size_t)>& make_room) {
    world.engine_->list_pairs(radius, make_room);
  }
  static const Model& model(const World& world) { return world.engine_->model(); }

  static std::uint64_t checkpoint_size(const World& world);
  static void write_checkpoint(const World& world, OutputFile& file);
};

}  // namespace volery
