#pragma once

#include <memory>

#include "scene/obstacle.hpp"
#include "solid/lattice.hpp"

namespace volery {

/// The acceleration structures of a mesh, hull or terrain, which are slow to build. They are
/// immutable, and stay valid when the obstacle is moved, rotated, mirrored or uniformly scaled.
struct BakedSurface {
  /// Returns null if a 2D world's plane misses the shape, or if a terrain is all holes.
  static std::unique_ptr<const BakedSurface> bake(const Obstacle& obstacle, int dimensions);
  BakedSurface(Obstacle source, int world_dimensions, Vec3d middle, Shell shell);

  Obstacle obstacle;  ///< As it was baked: at the origin, unrotated, and with a largest scale of 1.
  int dimensions;
  /// The center of that obstacle. The triangles are stored relative to it, for precision.
  Vec3d center;
  TriangleTree tree;
  Lattice lattice;
};

/// Whether the obstacle's shape needs a `BakedSurface`.
bool needs_baking(const Obstacle& obstacle);

/// Whether two obstacles bake to the same surface in worlds with the same number of dimensions.
bool bake_alike(const Obstacle& a, const Obstacle& b);

/// A hash that is equal for obstacles that bake alike.
std::uint64_t bake_hash(const Obstacle& obstacle);

}  // namespace volery
