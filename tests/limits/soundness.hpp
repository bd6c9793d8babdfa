#pragma once

#include <cmath>
#include <string>

#include "api/scene_access.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "volery/world.hpp"

namespace volery {

/// Describes the first boid that isn't finite or has left the world. Empty if there is none.
inline std::string unsound_boid(const World& world) {
  const Bounds bounds = SceneAccess::model(world.scene()).bounds;
  for (const Boid& boid : world.boids()) {
    for (int k = 0; k < 3; ++k) {
      const float x = boid.position[k];
      const bool inside = k == bounds.dimensions ? x == 0
                          : bounds.wraps(k)      ? x >= bounds.low[k] && x < bounds.high[k]
                          : bounds.walled(k)     ? x >= bounds.low[k] && x <= bounds.high[k]
                                                 : std::abs(x) <= kFarthest;
      if (!inside || !std::isfinite(boid.velocity[k]))
        return fmt::format("at step {}, boid {} is at ({}) with the velocity ({})", world.steps(),
                           boid.id, fmt::join(boid.position, ", "), fmt::join(boid.velocity, ", "));
    }
  }
  return "";
}

}  // namespace volery
