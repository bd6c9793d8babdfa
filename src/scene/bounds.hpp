#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "base/vec3.hpp"

namespace volery {

enum class Edge : std::uint8_t { kWrap, kBounce, kSteer, kOpen };
enum class IndexKind : std::uint8_t { kAuto, kGrid, kTree, kBrute };

/// The world's box, in the floats that positions use. A 2D world has an open z of no size.
struct Bounds {
  int dimensions = 2;
  Vec3f low, high;
  std::array<Edge, 3> edges{Edge::kOpen, Edge::kOpen, Edge::kOpen};

  float size(int axis) const { return high[axis] - low[axis]; }
  bool wraps(int axis) const { return edges[axis] == Edge::kWrap; }
  bool walled(int axis) const {
    return edges[axis] == Edge::kBounce || edges[axis] == Edge::kSteer;
  }

  /// A point may lie on a wall, but not on the upper seam of a wrapped axis.
  float max_coordinate(int axis) const {
    return wraps(axis) ? std::nextafter(high[axis], low[axis]) : high[axis];
  }

  /// The first axis on which a point is past a wall, or -1.
  int wall_passed(Vec3f point) const {
    for (int k = 0; k < dimensions; ++k)
      if (walled(k) && (point[k] < low[k] || point[k] > high[k])) return k;
    return -1;
  }

  /// Brings a point into [low, high) on each wrapped axis. A point inside keeps its bits.
  Vec3f wrapped(Vec3f point) const {
    for (int k = 0; k < dimensions; ++k) {
      if (!wraps(k) || (point[k] >= low[k] && point[k] < high[k])) continue;
      point[k] -= size(k) * std::floor((point[k] - low[k]) / size(k));
      if (!(point[k] >= low[k] && point[k] < high[k])) point[k] = low[k];  // by rounding
    }
    return point;
  }

  /// Puts a point on any wall that it is past.
  Vec3f within_walls(Vec3f point) const {
    for (int k = 0; k < dimensions; ++k)
      if (walled(k)) point[k] = std::clamp(point[k], low[k], high[k]);
    return point;
  }

  Vec3f confined(Vec3f point) const { return wrapped(within_walls(point)); }

  /// The shortest of the offsets that differ by whole turns of the wrapped axes.
  Vec3d nearest_image(Vec3d offset) const {
    for (int k = 0; k < dimensions; ++k)
      if (wraps(k)) offset[k] -= size(k) * std::floor(offset[k] / size(k) + 0.5);
    return offset;
  }

  /// Visits the shifts by -1, 0 and 1 turns of each wrapped axis.
  template <class Visit>
  void for_each_shift(const Visit& visit) const {
    const std::array<int, 3> turns{wraps(0), wraps(1), wraps(2)};
    for (int x = -turns[0]; x <= turns[0]; ++x)
      for (int y = -turns[1]; y <= turns[1]; ++y)
        for (int z = -turns[2]; z <= turns[2]; ++z) visit(Vec3d(x, y, z) * Vec3d(high - low));
  }

  bool operator==(const Bounds&) const = default;
};

}  // namespace volery
