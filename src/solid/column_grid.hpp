#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "solid/lane_bits.hpp"
#include "solid/triangle_tree.hpp"

namespace volery {

/// A mesh's triangles, binned as they are seen along one of its own axes. It finds the ground under
/// a point without a descent of the tree, and tells where there is no wall to look for.
class ColumnGrid {
 public:
  ColumnGrid(const TriangleTree& tree, int vertical_axis);

  /// Calls `visit(offset, normal)` for each triangle that the vertical line through a point
  /// crosses, with the crossing's offset along that axis. It returns false and visits none where
  /// there are so many triangles that the tree is quicker.
  template <class Visit>
  bool for_each_crossing(const Triangles& mesh, Vec3d point, const Visit& visit) const {
    const std::size_t cell = cell_at(point);
    const int x = axes_[0], y = axes_[1], up = 3 - x - y;
    const double px = point[x], py = point[y];
    // Two triangles get exactly opposite weights for the edge that they share.
    const auto weights_of = [&](const Vec3d& a, const Vec3d& b, const Vec3d& c) {
      const double ax = a[x] - px, ay = a[y] - py, bx = b[x] - px, by = b[y] - py, cx = c[x] - px,
                   cy = c[y] - py;
      return std::array{bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx};
    };
    // Which triangle is crossed is unpredictable, so the first loop doesn't branch on that.
    const std::uint32_t* listed = triangles_.data() + cells_[cell].first;
    const std::uint32_t count = cells_[cell + 1].first - cells_[cell].first;
    LaneBits crossed = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto& [a, b, c] = mesh.corners[listed[i]];
      const auto [wa, wb, wc] = weights_of(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]);
      crossed |= (LaneBits{wa * wb >= 0} & LaneBits{wb * wc >= 0} & LaneBits{wc * wa >= 0}) << i;
    }
    for_each_lane(crossed, [&](std::uint32_t i) {
      const auto& [first, second, third] = mesh.corners[listed[i]];
      const Vec3d &a = mesh.vertices[first], &b = mesh.vertices[second], &c = mesh.vertices[third];
      const auto [wa, wb, wc] = weights_of(a, b, c);
      if (const double sum = wa + wb + wc; sum != 0)
        visit((a[up] * wa + b[up] * wb + c[up] * wc) / sum - point[up], cross(b - a, c - a));
    });
    return !cells_[cell].is_crowded;
  }

  /// Brings what `for_each_crossing` will read for up to `kMaxLanes` points into the cache.
  void prefetch(const Triangles& mesh, std::span<const Vec3d> points) const;

  /// A lower bound on the horizontal distance to any triangle that `is_wall`.
  double distance_to_walls(Vec3d point) const {
    return (cells_[cell_at(point)].cells_to_wall - 1) * side_;
  }

 private:
  struct Cell {
    std::uint32_t first = 0;                   ///< Its first entry in `triangles_`.
    std::uint16_t cells_to_wall = UINT16_MAX;  ///< In the chessboard metric.
    bool is_crowded = false;
  };

  /// Converts a coordinate to cells, along the first or second horizontal axis.
  double to_cells(Vec3d point, int k) const { return (point[axes_[k]] - low_[k]) * per_side_; }
  int clamped(double cells, int k) const {
    return static_cast<int>(std::clamp(cells, 0.0, counts_[k] - 1.0));
  }
  std::size_t cell_at(Vec3d point) const {
    return static_cast<std::size_t>(clamped(to_cells(point, 1), 1)) * counts_[0] +
           clamped(to_cells(point, 0), 0);
  }

  void choose_cells(const TriangleTree& tree);
  void for_each_cell_under(const Triangle& triangle, FunctionRef<void(std::size_t)> visit) const;
  void spread_wall_distances();

  std::array<int, 2> axes_, counts_{1, 1};
  std::array<double, 2> low_{};
  double side_ = 1, per_side_ = 1;
  std::vector<Cell> cells_;  ///< Row by row, with one more that ends the last list.
  std::vector<std::uint32_t> triangles_;
};

}  // namespace volery
