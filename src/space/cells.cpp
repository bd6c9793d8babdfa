#include "space/cells.hpp"

namespace volery {
namespace {

/// The side of the cubes of which `pieces` cover the box. A side shorter than that counts as one.
double cube_side(const Box3f& bounds, double pieces) {
  const Vec3d size(bounds.size());
  const auto covered_by = [&](double side) {
    const Vec3d along = greater(size / side, Vec3d::all(1));
    return along[0] * along[1] * along[2];
  };
  // A search by ratios stands in for the cube root, whose last bit differs between platforms.
  double side = largest(size);
  if (side <= 0) return 0;
  for (const double ratio : {4.0, 1.4, 1.05})
    while (covered_by(side / ratio) <= pieces) side /= ratio;
  return side;
}

/// The rows are best when a vector's worth of boids fills a cube. Heights that divide the radius,
/// or exceed it, keep the number of rows in a search low.
double row_height(double spacing, int dimensions, double radius) {
  const double ideal = spacing * (dimensions == 2 ? 4 : 2.5);
  for (const double radii : {2.0, 1.45})
    if (ideal > 1.3 * radii * radius) return radii * radius;
  double height = radius;
  while (height > 1.6 * ideal && height > radius / 1024) height /= 2;
  return height;
}

Cells::Axis cover(float low, float high, double width) {
  Cells::Axis axis;
  axis.per_length = static_cast<float>(1 / std::max(width, 1e-18));
  axis.first = axis.coordinate(low);
  axis.last = axis.coordinate(high);
  axis.count = axis.last - axis.first + 1;
  return axis;
}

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

Cells Cells::fit(const Box3f& bounds, int dimensions, std::uint32_t boids, float radius) {
  Cells cells;
  const auto too_many = [&] {
    const auto& [x, y, z] = cells.axes;
    return static_cast<double>(x.count) * y.count * z.count > static_cast<double>(most(boids));
  };
  const double height = row_height(mean_spacing(bounds, boids), dimensions, radius);
  for (int k = 1; k < dimensions; ++k) cells.axes[k] = cover(bounds.low[k], bounds.high[k], height);
  for (const double cuts : {8, 4, 2, 1}) {
    cells.axes[0] = cover(bounds.low[0], bounds.high[0], height / cuts);
    if (!too_many()) break;
  }
  while (too_many()) fold_longest(cells);
  return cells;
}

}  // namespace volery
