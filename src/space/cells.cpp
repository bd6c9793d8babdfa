#include "space/cells.hpp"

namespace volery {
namespace {

/// Returns the cube size at which about `pieces` cubes cover the box. An axis shorter than one cube
/// counts as one cube.
double cube_side(const Box3f& bounds, double pieces) {
  const Vec3d size(bounds.size());
  const auto covered_by = [&](double side) {
    const Vec3d along = max_each(size / side, Vec3d::splat(1));
    return along[0] * along[1] * along[2];
  };
  // A coarse-to-fine search replaces the cube root, whose last bit differs between platforms.
  double side = largest(size);
  if (side <= 0) return 0;
  for (const double ratio : {4.0, 1.4, 1.05})
    while (covered_by(side / ratio) <= pieces) side /= ratio;
  return side;
}

/// Picks the height of a grid row. It is fastest when a cube of that size holds about eight boids.
/// Heights that divide the search radius, or exceed it, minimize the rows that a search visits.
double row_height(double spacing, int dimensions, double radius) {
  const double ideal = spacing * (dimensions == 2 ? 3 : 2);
  for (const double radii : {2.0, 1.7, 1.45, 1.2})
    if (ideal > radii * radius) return radii * radius;
  double height = radius;
  while (height > 2.1 * ideal && height > radius / 1024) height /= 2;
  return height;
}

/// Lays out cells of about `width` along axis `k`. On a wrapped axis the width is rounded up so
/// that whole cells fill it: a thin last row would stretch the bounds of its SIMD packets, which is
/// slow.
Cells::Axis cover(const Box3f& bounds, const Bounds& world, int k, double width) {
  Cells::Axis axis;
  if (world.wraps(k) && width < world.size(k)) {
    axis.origin = world.low[k];
    width = world.size(k) / std::floor(world.size(k) / width);
  }
  axis.per_length = static_cast<float>(1 / std::max(width, 1e-18));
  axis.first = axis.coordinate(bounds.low[k]);
  axis.last = axis.coordinate(bounds.high[k]);
  axis.count = axis.last - axis.first + 1;
  return axis;
}

/// Roughly halves the cell count of the longest axis, to a power of two, so that distant cells
/// share an index.
void fold_longest(Cells& cells) {
  Cells::Axis& axis = *std::max_element(cells.axes.begin(), cells.axes.end(),
                                        [](auto& a, auto& b) { return a.count < b.count; });
  std::int32_t power = 1;
  while (power < (axis.count + 1) / 2) power *= 2;
  axis.count = power;
  axis.mask = power - 1;
}

}  // namespace

double mean_spacing(const Box3f& bounds, std::uint32_t boids) { return cube_side(bounds, boids); }

Cells Cells::fit(const Box3f& bounds, const Bounds& world, std::uint32_t boids, float spacing,
                 float radius) {
  Cells cells;
  const auto too_many = [&] {
    const auto& [x, y, z] = cells.axes;
    return static_cast<double>(x.count) * y.count * z.count > static_cast<double>(max_count(boids));
  };
  const double height = row_height(spacing, world.dimensions, radius);
  for (int k = 1; k < world.dimensions; ++k) cells.axes[k] = cover(bounds, world, k, height);
  // A row is contiguous in memory, so narrow cells along x trim a search without adding runs. Take
  // the narrowest that fit the cell budget, and fold axes if even square cells don't.
  for (const double cells_per_height : {8, 4, 2, 1}) {
    cells.axes[0] = cover(bounds, world, 0, height / cells_per_height);
    if (!too_many()) break;
  }
  while (too_many()) fold_longest(cells);
  return cells;
}

}  // namespace volery
