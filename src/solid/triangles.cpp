#include "solid/triangles.hpp"

#include <cmath>

#include "solid/hull.hpp"
#include "solid/rotation.hpp"

namespace volery {
namespace {

/// The corners of a cell, counterclockwise from above, and the neighbor past the side after each.
constexpr std::array<std::array<int, 2>, 4> kCorners{{{0, 0}, {0, 1}, {1, 1}, {1, 0}}};
constexpr std::array<std::array<int, 2>, 4> kNeighbors{{{-1, 0}, {0, 1}, {1, 0}, {0, -1}}};

Triangles place_mesh(const Obstacle& obstacle, int dimensions) {
  const Rotation rotation(Quatd::of_angles(obstacle.rotation));
  Triangles placed;
  if (obstacle.mesh) {
    placed = {{obstacle.mesh->vertices.begin(), obstacle.mesh->vertices.end()},
              obstacle.mesh->triangles};
  } else {
    placed = convex_hull(obstacle.points, dimensions, obstacle.name);
  }
  for (Vec3d& vertex : placed.vertices) vertex = obstacle.at + rotation(vertex * obstacle.scale);
  if (obstacle.scale[0] * obstacle.scale[1] * obstacle.scale[2] < 0)
    for (auto& corners : placed.corners) std::swap(corners[1], corners[2]);
  return placed;
}

}  // namespace

void Triangles::add_quadrangle(const std::array<Vec3d, 4>& points) {
  const auto first = static_cast<std::uint32_t>(vertices.size());
  vertices.insert(vertices.end(), points.begin(), points.end());
  corners.push_back({first, first + 1, first + 2});
  corners.push_back({first, first + 2, first + 3});
}

Triangles triangles_of(const Obstacle& obstacle, int dimensions) {
  if (obstacle.shape != ShapeKind::kTerrain) return place_mesh(obstacle, dimensions);
  return Ground(obstacle, obstacle.at).triangles(obstacle.at[1] - skirt_depth(obstacle));
}

double skirt_depth(const Obstacle& terrain) { return largest(terrain.size) / 50; }

Ground::Ground(const Obstacle& terrain, Vec3d at)
    : heights_(terrain.heights.get()),
      columns_(static_cast<int>(heights_->columns)),
      rows_(static_cast<int>(heights_->rows)),
      at_(at),
      size_(terrain.size),
      per_length_((columns_ - 1) / size_[0], 0, (rows_ - 1) / size_[2]) {}

float Ground::sample(int column, int row) const {
  return heights_->samples[row * columns_ + column];
}

Vec3d Ground::vertex(int column, int row) const {
  return at_ + size_ * Vec3d{column / (columns_ - 1.0), sample(column, row), row / (rows_ - 1.0)};
}

bool Ground::has_cell(int column, int row) const {
  if (column < 0 || row < 0 || column >= columns_ - 1 || row >= rows_ - 1) return false;
  return !std::isnan(sample(column, row) + sample(column + 1, row) + sample(column, row + 1) +
                     sample(column + 1, row + 1));
}

Triangles Ground::triangles(double skirts_end) const {
  Triangles ground;
  for (int row = 0; row < rows_; ++row) {
    for (int column = 0; column < columns_; ++column) {
      const bool hole = std::isnan(sample(column, row));
      ground.vertices.push_back(hole ? at_ : vertex(column, row));
    }
  }
  const auto below = [&](Vec3d point) { return Vec3d{point[0], skirts_end, point[2]}; };
  for (int row = 0; row < rows_; ++row) {
    for (int column = 0; column < columns_; ++column) {
      if (!has_cell(column, row)) continue;
      std::array<std::uint32_t, 4> cell{};
      for (int i = 0; i < 4; ++i)
        cell[i] = (row + kCorners[i][1]) * columns_ + column + kCorners[i][0];
      ground.corners.push_back({cell[0], cell[1], cell[2]});
      ground.corners.push_back({cell[0], cell[2], cell[3]});
      for (int i = 0; i < 4; ++i) {
        if (has_cell(column + kNeighbors[i][0], row + kNeighbors[i][1])) continue;
        const Vec3d from = ground.vertices[cell[i]];
        const Vec3d to = ground.vertices[cell[(i + 1) % 4]];
        ground.add_quadrangle({from, below(from), below(to), to});
      }
    }
  }
  return ground;
}

}  // namespace volery
