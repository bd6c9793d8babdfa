#include "solid/shapes/terrain.hpp"

#include <utility>

#include "base/limits.hpp"

namespace volery {

namespace {

/// The corners of a cell, counterclockwise from above, and the neighbor past the side after each.
constexpr std::array<std::array<int, 2>, 4> kCorners{{{0, 0}, {0, 1}, {1, 1}, {1, 0}}};
constexpr std::array<std::array<int, 2>, 4> kNeighbors{{{-1, 0}, {0, 1}, {1, 0}, {0, -1}}};

/// How far a terrain's skirts reach below its lowest sample. The solid goes on down from there.
double skirt_depth(const Obstacle& terrain) { return largest(terrain.size) / 50; }

}  // namespace

HeightField::HeightField(const Obstacle& terrain, Vec3d at)
    : heights_(terrain.heights.get()),
      columns_(static_cast<int>(heights_->columns)),
      rows_(static_cast<int>(heights_->rows)),
      east_(terrain.flip_diagonal ? -1 : 1),
      at_(at),
      size_(terrain.size),
      cells_per_unit_((columns_ - 1) / size_[0], 0, (rows_ - 1) / size_[2]) {}

float HeightField::sample(int column, int row) const {
  return heights_->samples[row * columns_ + column];
}

Vec3d HeightField::vertex(int column, int row) const {
  return at_ + size_ * Vec3d{column / (columns_ - 1.0), sample(column, row), row / (rows_ - 1.0)};
}

bool HeightField::has_cell(int column, int row) const {
  if (column < 0 || row < 0 || column >= columns_ - 1 || row >= rows_ - 1) return false;
  return !std::isnan(sample(column, row) + sample(column + 1, row) + sample(column, row + 1) +
                     sample(column + 1, row + 1));
}

bool HeightField::is_surely_clear(Vec3d center, double radius) const {
  constexpr double kMaxCellsAcross = 4;  // A tree of the triangles is quicker for a wider ball.
  const Vec3d local = center - at_;
  const double reach = radius * (1 + 1e-6) + 1e-9 * (largest(size_) + largest(absolute(at_)));
  const Vec3d cell = local * cells_per_unit_, spread = cells_per_unit_ * reach;
  const Vec3d low = cell - spread, high = cell + spread;
  // Beyond the edges, the skirts would count too.
  if (!(2 * largest(spread) < kMaxCellsAcross && low[0] > 0 && low[2] > 0 &&
        high[0] < columns_ - 1 && high[2] < rows_ - 1))
    return false;

  // The rises are per cell. A hole's height is NaN, which fails the test.
  const auto is_above = [&](double height, double rise_x, double rise_z) {
    const double slope_x = rise_x * cells_per_unit_[0], slope_z = rise_z * cells_per_unit_[2];
    const double gap = local[1] - height;
    return gap * std::abs(gap) > reach * reach * (1 + slope_x * slope_x + slope_z * slope_z);
  };
  for (auto row = static_cast<int>(low[2]); row <= static_cast<int>(high[2]); ++row) {
    for (auto column = static_cast<int>(low[0]); column <= static_cast<int>(high[0]); ++column) {
      const int start = first_column(column);
      const double first = sample(start, row) * size_[1];
      const double opposite = sample(start + east_, row + 1) * size_[1];
      const auto clears_triangle = [&](double rise_x, double rise_z) {
        return is_above(first + rise_x * ((cell[0] - start) * east_) + rise_z * (cell[2] - row),
                        rise_x, rise_z);
      };
      const double along_x = sample(start + east_, row) * size_[1];
      const double along_z = sample(start, row + 1) * size_[1];
      if (!clears_triangle(along_x - first, opposite - along_x) ||
          !clears_triangle(opposite - along_z, along_z - first))
        return false;
    }
  }
  return true;
}

Triangles HeightField::triangles(double skirts_end) const {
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
      const int start = east_ > 0 ? 0 : 1;
      ground.corners.push_back({cell[start], cell[start + 1], cell[start + 2]});
      ground.corners.push_back({cell[start], cell[start + 2], cell[(start + 3) % 4]});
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

TerrainSolid::TerrainSolid(const BakedSurface& surface, Vec3d at)
    : mesh_(surface, at, {}, Vec3d::splat(1)),
      height_field_(surface.obstacle, at),
      clamp_height_(at[1] - skirt_depth(surface.obstacle) / 2) {}

Primitive TerrainSolid::primitive(Vec3d center) const {
  Primitive flat = mesh_.primitive(center);
  flat.size[2] = static_cast<float>(clamp_height_);
  return flat;
}

std::optional<Box3d> TerrainSolid::extent() const {
  Box3d column = mesh_.box();
  column.low[1] = -2.0 * kFarthest;
  return column;
}

bool TerrainSolid::contains(Vec3d point) const {
  const std::optional<HeightSample> ground = sample_at(point);
  return ground && point[1] < ground->height;
}

Gap TerrainSolid::gap(Vec3d point, double reach) const {
  if (height_field_.is_surely_clear(point, reach)) return {};
  const Gap from_clamped = mesh_.gap(clamped(point), reach);
  // If the top surface is nearest to the clamped point, the point is underground, and its true
  // depth counts.
  const bool to_top = point[1] < clamp_height_ && from_clamped.normal[1] < -1e-6;
  return to_top ? mesh_.gap(point, reach) : from_clamped;
}

std::optional<Hit> TerrainSolid::hit(const Sweep& sweep) const {
  if (height_field_.is_surely_clear(sweep.at(0.5), length(sweep.move) / 2 + sweep.margin))
    return std::nullopt;
  const double start = sweep.from[1] - clamp_height_;
  const double end = start + sweep.move[1];
  const double crossing = (start < 0) == (end < 0) ? 1 : start / (start - end);
  if (const std::optional<Hit> first = hit_during(sweep, 0, crossing)) return first;
  return crossing < 1 ? hit_during(sweep, crossing, 1) : std::nullopt;
}

std::optional<Hit> TerrainSolid::hit_during(const Sweep& sweep, double begin, double end) const {
  const Vec3d from = clamped(sweep.at(begin));
  std::optional<Hit> first = mesh_.hit({from, clamped(sweep.at(end)) - from, sweep.margin});
  if (first) first->time = begin + first->time * (end - begin);
  return first;
}

Triangles TerrainShape::triangles(const Obstacle& obstacle, int /*dimensions*/) {
  return HeightField(obstacle, obstacle.at).triangles(obstacle.at[1] - skirt_depth(obstacle));
}

// The triangles enclose nothing, since `TerrainSolid::contains` compares heights instead.
Shell TerrainShape::shell(Triangles triangles) {
  std::vector<std::uint32_t> parts(triangles.size(), Shell::kSheet);
  return {std::move(triangles), std::move(parts)};
}

}  // namespace volery
