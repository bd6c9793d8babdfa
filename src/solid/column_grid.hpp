#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "solid/triangle_tree.hpp"

namespace volery {

/// A mesh's triangles, binned as they are seen along one of its own axes. It finds the ground under
/// a point without a descent of the tree, and tells where there is no wall to look for.
class ColumnGrid {
 public:
  ColumnGrid(const TriangleTree& tree, int vertical_axis);

  /// Returns at least the triangles that the vertical line through a point crosses. Where there are
  /// so many that the tree is quicker, it returns nothing.
  std::optional<std::span<const std::uint32_t>> triangles_at(Vec3d point) const {
    const std::size_t cell = cell_at(point);
    if (cells_[cell].is_crowded) return std::nullopt;
    return std::span(triangles_.data() + cells_[cell].first,
                     cells_[cell + 1].first - cells_[cell].first);
  }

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
