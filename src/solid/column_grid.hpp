#pragma once

#include <cstdint>
#include <optional>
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
  bool for_each_crossing(Vec3d point, const Visit& visit) const {
    const std::size_t cell = cell_at(point);
    const auto x = static_cast<float>(point[axes_[0]]), y = static_cast<float>(point[axes_[1]]);
    // Which face is crossed is unpredictable, so the first loop doesn't branch on that.
    const std::uint32_t* listed = face_numbers_.data() + cells_[cell].first;
    const std::uint32_t count = cells_[cell + 1].first - cells_[cell].first;
    LaneBits crossed = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto [a, b, c] = faces_[listed[i]].weights_at(x, y);
      crossed |= (LaneBits{a >= 0} & LaneBits{b >= 0} & LaneBits{c >= 0}) << i;
    }
    for_each_lane(crossed, [&](std::uint32_t i) {
      const Face& face = faces_[listed[i]];
      const int up = 3 - axes_[0] - axes_[1];
      const double dx = point[axes_[0]] - face.x[0], dy = point[axes_[1]] - face.y[0];
      const auto normal_part = [&](int k) {
        return k == up ? 1.0 : k == axes_[0] ? -face.slope_x : -face.slope_y;
      };
      visit(face.height + face.slope_x * dx + face.slope_y * dy - point[up],
            Vec3d{normal_part(0), normal_part(1), normal_part(2)});
    });
    return !cells_[cell].is_crowded;
  }

  /// Brings what `for_each_crossing` will read for up to `kMaxLanes` points into the cache.
  void prefetch(std::span<const Vec3d> points) const;

  /// A lower bound on the horizontal distance to any triangle that `is_wall`.
  double distance_to_walls(Vec3d point) const {
    return (cells_[cell_at(point)].cells_to_wall - 1) * side_;
  }

 private:
  /// A triangle as it is seen from above, counterclockwise, with the height of its first corner.
  struct Face {
    std::array<float, 3> x, y;
    float height, slope_x, slope_y;

    /// Two faces get exactly opposite weights for the edge that they share.
    std::array<float, 3> weights_at(float px, float py) const {
      const float ax = x[0] - px, ay = y[0] - py, bx = x[1] - px, by = y[1] - py, cx = x[2] - px,
                  cy = y[2] - py;
      return {bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx};
    }
  };

  struct Cell {
    std::uint32_t first = 0;                   ///< Its first entry in `face_numbers_`.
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

  std::optional<Face> face_of(Triangle triangle) const;
  void choose_cells(const TriangleTree& tree);
  void for_each_cell_under(const Triangle& triangle, FunctionRef<void(std::size_t)> visit) const;
  void spread_wall_distances();

  std::array<int, 2> axes_, counts_{1, 1};
  std::array<double, 2> low_{};
  double side_ = 1, per_side_ = 1;
  std::vector<Cell> cells_;  ///< Row by row, with one more that ends the last list.
  std::vector<std::uint32_t> face_numbers_;
  std::vector<Face> faces_;
};

}  // namespace volery
