// What each shape of solid answers, in the world's coordinates. In a 2D world every normal has z =
// 0.
#pragma once

#include "solid/geometry.hpp"

namespace volery {

/// How a point lies to the nearest surface, from either side.
struct Gap {
  double distance = kInfinity;
  Vec3d normal;  ///< From the surface toward the point.
};

/// A surface as it is seen from above.
struct Top {
  double height = 0;
  Vec3d grade;  ///< How much it rises per length along x and along z. The y is 0.
};

/// A shape in floats, as the kernels read it.
struct Primitive {
  enum Kind : std::uint8_t { kPlane, kCapsule, kCylinder, kCuboid, kSurface };

  Kind kind = kSurface;
  bool tank = false;
  Vec3f at;                   ///< A point of a plane, an end of a capsule, or another's center.
  std::array<Vec3f, 3> axes;  ///< Unit vectors: a normal, the way along a rod, or all three axes.
  /// A capsule's length or a cylinder's half length, and its radius; a cuboid's half sides; or a
  /// surface's scale, the inverse of that, and the height to which lower points are lifted.
  Vec3f size;
  float rounding = 0;  ///< Far more than its own numbers add to the error of a distance.
};

/// How a solid moves, as the kernels read it.
struct Motion {
  bool moving = false;
  Vec3f pivot, velocity;
  Vec3f spin;           ///< Radians a second.
  float top_speed = 0;  ///< Of any part of it.
};

/// Boids look at most this many times as far ahead for a solid that comes toward them.
inline constexpr float kMaxForesight = 4;

}  // namespace volery
