#include "solid/column_grid.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cmath>

#include "solid/lane_vectors.hpp"

namespace volery {
namespace {

constexpr double kCellsPerTriangle = 1, kMinCells = 1024, kMaxCells = 1 << 21;
constexpr std::uint32_t kMaxTrianglesPerCell = 24;

/// The mean number of cells that a triangle may touch. Long slivers get a coarser grid.
constexpr double kMaxCellsPerTriangle = 32;

}  // namespace

ColumnGrid::ColumnGrid(const TriangleTree& tree, int vertical_axis)
    : axes_{(vertical_axis + 1) % 3, (vertical_axis + 2) % 3} {
  choose_cells(tree);
  cells_.resize(static_cast<std::size_t>(counts_[0]) * counts_[1] + 1);
  Vec3d up;
  up[vertical_axis] = 1;
  const Triangles& triangles = tree.triangles();

  // This is a counting sort. `first` holds each cell's count, then its end, and at last its start.
  std::vector<std::uint32_t> sources;
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    const Triangle triangle = triangles[i];
    const std::optional<Face> face = face_of(triangle);
    const bool wall = is_wall(triangle.area(), up);
    for_each_cell_under(triangle, [&](std::size_t cell) {
      if (face) ++cells_[cell].first;
      if (wall) cells_[cell].cells_to_wall = 0;
    });
    if (!face) continue;
    faces_.push_back(*face);
    sources.push_back(i);
  }
  faces_.shrink_to_fit();
  std::uint32_t total = 0;
  for (Cell& cell : cells_) {
    cell.is_crowded = cell.first > kMaxTrianglesPerCell;
    if (!cell.is_crowded) total += cell.first;
    cell.first = total;
  }
  face_numbers_.resize(total);
  for (std::uint32_t i = 0; i < sources.size(); ++i)
    for_each_cell_under(triangles[sources[i]], [&](std::size_t cell) {
      if (!cells_[cell].is_crowded) face_numbers_[--cells_[cell].first] = i;
    });
  spread_wall_distances();
}

/// Returns nothing for a triangle that is vertical, or next to it.
std::optional<ColumnGrid::Face> ColumnGrid::face_of(Triangle triangle) const {
  const int x = axes_[0], y = axes_[1], up = 3 - x - y;
  const Vec3d normal = triangle.area();
  if (!(std::abs(normal[up]) > 1e-3 * length(normal))) return std::nullopt;
  if (normal[up] < 0) std::swap(triangle.corners[1], triangle.corners[2]);
  Face face{{},
            {},
            static_cast<float>(triangle.corners[0][up]),
            static_cast<float>(-normal[x] / normal[up]),
            static_cast<float>(-normal[y] / normal[up])};
  for (int i = 0; i < 3; ++i) {
    face.x[i] = static_cast<float>(triangle.corners[i][x]);
    face.y[i] = static_cast<float>(triangle.corners[i][y]);
  }
  return face.weights_at(face.x[0], face.y[0])[0] > 0 ? std::optional(face) : std::nullopt;
}

// A query is a chain of three loads. With one loop for each, the misses of all points overlap.
void ColumnGrid::prefetch(std::span<const Vec3d> points) const {
  constexpr std::size_t kFacesInCache = 16384;
  if (faces_.size() < kFacesInCache) return;
  std::array<const Cell*, kMaxLanes> cells{};
  for (std::size_t i = 0; i < points.size(); ++i) {
    cells[i] = &cells_[cell_at(points[i])];
    hwy::Prefetch(cells[i]);
  }
  const std::span used(cells.data(), points.size());
  for (const Cell* cell : used) hwy::Prefetch(face_numbers_.data() + cell->first);
  for (const Cell* cell : used)
    for (std::uint32_t i = cell->first; i < cell[1].first; ++i)
      hwy::Prefetch(&faces_[face_numbers_[i]].y);
}

void ColumnGrid::choose_cells(const TriangleTree& tree) {
  const Triangles& triangles = tree.triangles();
  const auto count = static_cast<double>(triangles.size());
  double total_length = 0;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    Box3d box;
    for (const Vec3d corner : triangles[i].corners) box.add(corner);
    total_length += box.size()[axes_[0]] + box.size()[axes_[1]];
  }
  const double width = tree.box().size()[axes_[0]], depth = tree.box().size()[axes_[1]];
  const double cells = std::clamp(kCellsPerTriangle * count, kMinCells, kMaxCells);
  side_ = std::max({std::sqrt(width * depth / cells), (width + depth) / cells,
                    total_length / (kMaxCellsPerTriangle * std::max(count, kMinCells)), 1e-30});
  per_side_ = 1 / side_;
  for (int k = 0; k < 2; ++k) {
    low_[k] = tree.box().low[axes_[k]];
    counts_[k] = static_cast<int>(to_cells(tree.box().high, k)) + 1;
  }
}

// In each row it clips the triangle's edges, with a margin for rounding.
void ColumnGrid::for_each_cell_under(const Triangle& triangle,
                                     FunctionRef<void(std::size_t)> visit) const {
  constexpr double kMargin = 1e-3;  // cells
  std::array<double, 3> x{}, y{};
  for (int i = 0; i < 3; ++i) {
    x[i] = to_cells(triangle.corners[i], 0);
    y[i] = to_cells(triangle.corners[i], 1);
  }
  const int last_row = clamped(std::max({y[0], y[1], y[2]}) + kMargin, 1);
  for (int row = clamped(std::min({y[0], y[1], y[2]}) - kMargin, 1); row <= last_row; ++row) {
    double left = kInfinity, right = -kInfinity;
    for (int i = 0; i < 3; ++i) {
      const int next = (i + 1) % 3;
      const Span part =
          span_between(y[i], y[next] - y[i], row - kMargin, row + 1 + kMargin).within({0, 1});
      if (part.empty()) continue;
      for (const double time : {part.enter, part.leave}) {
        left = std::min(left, x[i] + (x[next] - x[i]) * time);
        right = std::max(right, x[i] + (x[next] - x[i]) * time);
      }
    }
    if (left > right) continue;
    for (int column = clamped(left - kMargin, 0); column <= clamped(right + kMargin, 0); ++column)
      visit(static_cast<std::size_t>(row) * counts_[0] + column);
  }
}

// One pass forward and one backward give exact distances in the chessboard metric.
void ColumnGrid::spread_wall_distances() {
  const int size = counts_[0] * counts_[1];
  for (const int direction : {1, -1}) {
    for (int i = direction > 0 ? 0 : size - 1; i >= 0 && i < size; i += direction) {
      int nearest = cells_[i].cells_to_wall;
      for (const auto [across, along] : {std::array{-1, 0}, {-1, -1}, {0, -1}, {1, -1}}) {
        const int column = i % counts_[0] + across * direction,
                  row = i / counts_[0] + along * direction;
        if (column >= 0 && column < counts_[0] && row >= 0 && row < counts_[1])
          nearest = std::min(nearest, cells_[row * counts_[0] + column].cells_to_wall + 1);
      }
      cells_[i].cells_to_wall = static_cast<std::uint16_t>(nearest);
    }
  }
}

}  // namespace volery
