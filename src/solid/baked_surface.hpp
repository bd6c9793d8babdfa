#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>

#include "scene/obstacle.hpp"
#include "solid/column_grid.hpp"
#include "solid/lattice.hpp"

namespace volery {

/// The acceleration structures of a mesh, hull or terrain, which are slow to build. They are
/// immutable, and stay valid when the obstacle is moved, rotated, mirrored or uniformly scaled.
struct BakedSurface {
  /// Returns null if a 2D world's plane misses the shape, or if a terrain is all holes.
  static std::unique_ptr<const BakedSurface> bake(const Obstacle& obstacle, int dimensions);
  BakedSurface(Obstacle source, int world_dimensions, Vec3d middle, Shell shell);

  /// Only walkers and landing boids need one, so the first call builds it. Any thread may call.
  const ColumnGrid& column_grid(int vertical_axis) const {
    const ColumnGrid* grid = finished_grids_[vertical_axis].load(std::memory_order_acquire);
    return grid ? *grid : build_column_grid(vertical_axis);
  }

  Obstacle obstacle;  ///< As it was baked: at the origin, unrotated, and with a largest scale of 1.
  int dimensions;
  /// The center of that obstacle. The triangles are stored relative to it, for precision.
  Vec3d center;
  TriangleTree tree;
  Lattice lattice;

 private:
  const ColumnGrid& build_column_grid(int vertical_axis) const;

  mutable std::mutex grid_mutex_;
  mutable std::array<std::optional<ColumnGrid>, 3> grids_;
  mutable std::array<std::atomic<const ColumnGrid*>, 3> finished_grids_{};
};

/// Whether the obstacle's shape needs a `BakedSurface`.
bool needs_baking(const Obstacle& obstacle);

/// Whether two obstacles bake to the same surface in worlds with the same number of dimensions.
bool bake_alike(const Obstacle& a, const Obstacle& b);

/// A hash that is equal for obstacles that bake alike.
std::uint64_t bake_hash(const Obstacle& obstacle);

}  // namespace volery
