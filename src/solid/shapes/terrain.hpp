#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "solid/shapes/mesh.hpp"

namespace volery {

/// A terrain's height samples as a grid of cells, each split along the diagonal from its first
/// corner, or else along the other. The obstacle keeps the samples alive.
class HeightField {
 public:
  HeightField(const Obstacle& terrain, Vec3d at);

  /// Returns nothing over a hole or outside the terrain.
  std::optional<HeightSample> sample_at(double x, double z) const {
    double u = (x - at_[0]) * cells_per_unit_[0], v = (z - at_[2]) * cells_per_unit_[2];
    if (!(u >= 0 && v >= 0 && x - at_[0] <= size_[0] && z - at_[2] <= size_[2]))
      return std::nullopt;
    const int column = std::min(static_cast<int>(u), columns_ - 2),
              row = std::min(static_cast<int>(v), rows_ - 2);
    // A cell with the other diagonal is read from its far side in x, as its mirror image.
    u = east_ > 0 ? u - column : column + 1 - u;
    v -= row;
    // Which of the cell's two triangles holds the point is unpredictable, so an index selects it
    // instead of a branch.
    const float* first = &heights_->samples[row * columns_ + first_column(column)];
    const std::array<double, 2> along_x{first[columns_ + east_] - double{first[columns_]},
                                        first[east_] - double{first[0]}};
    const std::array<double, 2> along_z{first[columns_] - double{first[0]},
                                        first[columns_ + east_] - double{first[east_]}};
    if (std::isnan(along_x[0] + along_x[1])) return std::nullopt;
    const double east = along_x[u > v] * size_[1], south = along_z[u > v] * size_[1];
    return HeightSample{at_[1] + size_[1] * first[0] + east * u + south * v,
                        {east * east_ * cells_per_unit_[0], 0, south * cells_per_unit_[2]}};
  }

  Triangles triangles(double skirts_end) const;

  /// Whether a ball lies above the planes of all the triangles under it, and so touches none. It
  /// also returns false for a ball that spans many cells, a hole or an edge.
  bool is_surely_clear(Vec3d center, double radius) const;

 private:
  /// That of the corner from which a cell's diagonal starts.
  int first_column(int column) const { return east_ > 0 ? column : column + 1; }
  float sample(int column, int row) const;
  Vec3d vertex(int column, int row) const;
  bool has_cell(int column, int row) const;

  const Heights* heights_;
  int columns_, rows_;
  int east_;  ///< The step in columns along a diagonal: 1, or -1 if it is flipped.
  Vec3d at_, size_;
  Vec3d cells_per_unit_;  ///< Cells per unit of length, along x and z.
};

/// A terrain extends downward without end, but its triangles stop at the bottom of its skirts.
/// Queries clamp deeper points to a height halfway down the skirts, below which nothing changes
/// with depth.
class TerrainSolid {
 public:
  TerrainSolid(const BakedSurface& surface, Vec3d at);

  std::optional<Box3d> extent() const;
  bool contains(Vec3d point) const;
  Gap gap(Vec3d point, double reach) const;
  std::optional<Hit> hit(const Sweep& sweep) const;
  void for_each_span(Vec3d point, HeightSpanReader visit) const {
    if (const std::optional<HeightSample> ground = sample_at(point))
      visit({-kInfinity, ground->height, ground->grade});
  }
  Primitive primitive(Vec3d center) const;
  bool is_concave() const { return false; }

  /// Samples the surface over or under a point. Returns nothing at a hole or outside the terrain.
  std::optional<HeightSample> sample_at(Vec3d point) const {
    return height_field_.sample_at(point[0], point[2]);
  }

 private:
  Vec3d clamped(Vec3d point) const {
    return {point[0], std::max(point[1], clamp_height_), point[2]};
  }
  std::optional<Hit> hit_during(const Sweep& sweep, double begin, double end) const;

  MeshSolid mesh_;
  HeightField height_field_;
  double clamp_height_;
};

/// A terrain can't be rotated or scaled, and its whole size is baked into the surface.
struct TerrainShape {
  static constexpr bool kBaked = true;
  static constexpr Symmetry kSymmetry = Symmetry::kNone;

  static void pose(const Obstacle& /*obstacle*/, PosedShape& /*posed*/) {}
  static Vec3d baked_scale(const Obstacle& /*obstacle*/) { return {}; }
  static double bounding_radius(const PosedShape& /*terrain*/) { return kInfinity; }
  static int parts(const PosedShape& terrain) { return terrain.surface ? 1 : 0; }

  template <class Result>
  static Result part(const PosedShape& terrain, int /*index*/) {
    return Result(TerrainSolid(*terrain.surface, terrain.transform.at));
  }

  /// The triangles face outward, and include skirts at the rim and around the holes.
  static Triangles triangles(const Obstacle& obstacle, int dimensions);
  static Shell shell(Triangles triangles);
};

}  // namespace volery
