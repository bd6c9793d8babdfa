#pragma once

#include "volery/world.hpp"
#include "world/engine.hpp"

namespace volery {

/// The engine behind a world, for the project's own programs and tests.
struct WorldAccess {
  static Engine& engine(World& world) { return *world.engine_; }
  static const Engine& engine(const World& world) { return *world.engine_; }
};

}  // namespace volery
