// Ground queries for walking and landing boids.
#pragma once

#include "solid/solid_set.hpp"

namespace volery {

struct Support : HeightSample {
  const SolidSet::Entry* entry = nullptr;  ///< Null for the world's floor.

  bool is_steeper_than(double steepest_grade) const {
    return dot(grade, grade) > steepest_grade * steepest_grade;
  }
};

/// Returns the highest surface up to `depth` under a point, or else the world's floor. A terrain
/// counts at any depth, and even above the point.
Support support_under(const SolidSet& solids, Vec3d point, double depth = kFarthest);

/// How far above the ground a body of radius 0 is held, in multiples of `SolidSet::skin`.
inline constexpr double kMinLift = 32;

/// How far above its support a body's center is.
inline double lift_of(const SolidSet& solids, const Behavior& role, Vec3d point) {
  return std::max(role.body.radius, kMinLift * solids.skin(point));
}

/// The tangent of `walk.slope`, with room for rounding.
double steepest_grade(const Behavior& role);

inline Vec3d level_part(Vec3d v) { return {v[0], 0, v[2]}; }
inline constexpr Vec3d kSkyward{0, 1, 0};

}  // namespace volery
