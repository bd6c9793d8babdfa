#pragma once

#include "rules/life_view.hpp"
#include "solid/solid_set.hpp"

namespace volery {

/// One boid's step, which the kernel begins and its gait completes.
struct BoidStep {
  std::uint32_t id = 0, slot = 0;
  Footing footing = kAirborne;
  Vec3d position, velocity;  ///< These hold the values before the step, and are updated in place.
  Vec3d desired;             ///< The velocity that its steering would give it in free flight.
  Vec3d route;               ///< The direction of the route that a walker follows, or 0.
  Vec3d grade;               ///< Of the ground on which it ends the step, or 0.
  const SolidSet::Entry* hit_solid = nullptr;
  const SolidSet::Entry* landed_on = nullptr;
};

inline Vec3d limit_length(Vec3d v, double max_length) {
  const double size = length(v);
  return size > max_length ? v * (max_length / size) : v;
}

/// Reflects a velocity off the walls that it would cross in one step.
inline Vec3d reflect_off_walls(const Bounds& bounds, Vec3d position, Vec3d velocity, double dt) {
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

/// Wraps or clamps a point to a valid position in the world.
inline Vec3f confine_to_world(const Bounds& bounds, Vec3d point) {
  if (is_in_box(bounds, Vec3f(point))) return Vec3f(point);
  return bounds.confined(Vec3f(Box3d{{}, {}}.grown(kFarthest).clamp(point)));
}

}  // namespace volery
