// Solids in single precision, as the kernels read them.
#pragma once

#include <array>
#include <cstdint>

#include "base/vec3.hpp"

namespace volery {

/// One collider, with all its parameters in a common layout.
struct Primitive {
  enum Kind : std::uint8_t { kPlane, kCapsule, kCylinder, kCuboid, kSurface };

  Kind kind = kSurface;
  bool tank = false;
  Vec3f at;  ///< A point of a plane, an end of a capsule, or another's center.
  /// Unit vectors: a plane's normal, a capsule's or cylinder's axis, or all three local axes.
  std::array<Vec3f, 3> axes;
  /// A capsule's length or a cylinder's half length, and its radius; a cuboid's half sides; or a
  /// surface's scale, the inverse of that, and the height to which lower points are lifted.
  Vec3f size;
  float rounding = 0;  ///< A generous bound on the error that single precision adds to a distance.
};

/// How a solid moves, as the kernels read it.
struct Motion {
  bool moving = false;
  Vec3f pivot, velocity;
  Vec3f spin;           ///< Radians a second.
  float top_speed = 0;  ///< The speed of its fastest point.
};

/// Boids look at most this many times as far ahead for a solid that comes toward them.
inline constexpr float kMaxForesight = 4;

}  // namespace volery
