#pragma once

#include "rules/life_view.hpp"
#include "solid/solid_set.hpp"

namespace volery {

/// One boid's step, which its gait completes.
struct Pace {
  std::uint32_t id = 0, slot = 0;
  Footing footing = kAirborne;
  Vec3d position, velocity;  ///< Before the step, and then after it.
  Vec3d wished;              ///< The velocity that its rules and urges would give it.
  const SolidSet::Entry* struck = nullptr;
  const SolidSet::Entry* landed_on = nullptr;
  bool skips_overlap_test = false;  ///< Whether the new position is known to be in no solid.
};

inline Vec3d capped(Vec3d v, double longest) {
  const double size = length(v);
  return size > longest ? v * (longest / size) : v;
}

/// Turns a velocity back from the walls that it would pass in one step.
inline Vec3d rebounding(const Bounds& bounds, Vec3d position, Vec3d velocity, double dt) {
  for (int k = 0; k < 3; ++k) {
    const double next = position[k] + velocity[k] * dt;
    if (bounds.walled(k) && (next < bounds.low[k] || next > bounds.high[k]))
      velocity[k] = -velocity[k];
  }
  return velocity;
}

inline bool is_in_box(const Bounds& bounds, Vec3f point) {
  bool inside = true;
  for (int k = 0; k < 3; ++k)
    inside &= k == bounds.dimensions || (point[k] >= bounds.low[k] && point[k] < bounds.high[k]);
  return inside;
}

/// The nearest place that a boid can have.
inline Vec3f placed(const Bounds& bounds, Vec3d point) {
  if (is_in_box(bounds, Vec3f(point))) return Vec3f(point);
  return bounds.confined(Vec3f(Box3d{{}, {}}.grown(kFarthest).clamp(point)));
}

}  // namespace volery
