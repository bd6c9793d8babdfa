#pragma once

#include "solid/baked_surface.hpp"
#include "solid/posed_shape.hpp"
#include "solid/primitive.hpp"

namespace volery {

/// An instance of a baked surface, with its own position, rotation and scale.
class MeshSolid {
 public:
  /// `scale` has the same magnitude on all axes, and a negative sign mirrors that axis.
  MeshSolid(const BakedSurface& surface, Vec3d at, const Quatd& rotation, Vec3d scale);

  std::optional<Box3d> extent() const;
  bool contains(Vec3d point) const;
  Gap gap(Vec3d point, double reach) const;
  std::optional<Hit> hit(const Sweep& sweep) const;
  Primitive primitive(Vec3d center) const;
  bool is_concave() const { return false; }

  template <class Visit>
  void for_each_span(Vec3d point, const Visit& visit) const {
    const ColumnGrid* grid = column_grid();
    const auto cross_triangle = [&](double offset, Vec3d normal) {
      visit(span_at(point[1] + offset * rotation_.axis(vertical_axis_)[1] * scale_, normal));
    };
    if (!grid || !grid->for_each_crossing(rough_local(point), cross_triangle))
      for_each_span_in_tree(point, visit);
  }

  /// Readies `for_each_span` for these points, which it overwrites.
  void prefetch_spans(std::span<Vec3d> points) const {
    const ColumnGrid* grid = column_grid();
    if (!grid) return;
    for (Vec3d& point : points) point = rough_local(point);
    grid->prefetch(points);
  }

  bool may_have_wall_near(Vec3d point, double reach) const {
    const ColumnGrid* grid = column_grid();
    return !grid || grid->distance_to_walls(rough_local(point)) * scale_ <= reach;
  }
  /// Visits the nearest point of each triangle within `reach`. In 3D, it takes only the walls.
  void for_each_wall_point(Vec3d point, double reach, FunctionRef<void(Vec3d)> visit) const;

  /// Returns null unless one of the mesh's own axes is vertical. The first call builds the grid.
  const ColumnGrid* column_grid() const {
    return vertical_axis_ < 0 ? nullptr : &surface_->column_grid(vertical_axis_);
  }

  Box3d box() const;

 private:
  Vec3d local(Vec3d point) const { return rotation_.unrotate(point - center_) / scale_; }
  /// It spares the divisions, and so may differ in the last bit.
  Vec3d rough_local(Vec3d point) const { return rotation_.unrotate(point - center_) * per_scale_; }
  Vec3d to_world(Vec3d direction) const;

  HeightSpan span_at(double height, Vec3d local_normal) const {
    const Vec3d normal = rotation_(local_normal);
    return {height, height, level_part(normal) * (-1 / normal[1])};
  }
  void for_each_span_in_tree(Vec3d point, HeightSpanReader visit) const;

  const BakedSurface* surface_;
  Rotation rotation_;
  double scale_, per_scale_;
  Vec3d center_;
  int vertical_axis_ = -1;
};

struct MeshShape {
  static constexpr bool kBaked = true;
  static constexpr Symmetry kSymmetry = Symmetry::kNone;

  /// The size holds the uniform part of the scale. The rest of it is baked into the surface.
  static void pose(const Obstacle& obstacle, PosedShape& posed) {
    posed.size = signs_of(obstacle.scale) * largest(absolute(obstacle.scale));
  }
  static Vec3d baked_scale(const Obstacle& obstacle) {
    return absolute(obstacle.scale) / largest(absolute(obstacle.scale));
  }
  static double bounding_radius(const PosedShape& mesh);
  static int parts(const PosedShape& mesh) { return mesh.surface ? 1 : 0; }

  template <class Result>
  static Result part(const PosedShape& mesh, int /*index*/) {
    return Result(MeshSolid(*mesh.surface, mesh.transform.at, mesh.transform.rotation, mesh.size));
  }

  static Triangles triangles(const Obstacle& obstacle, int dimensions);
  static Shell shell(Triangles triangles) { return make_shell(std::move(triangles)); }

 protected:
  /// Applies the obstacle's scale, rotation and position, and keeps the winding if it mirrors.
  static Triangles transformed(Triangles triangles, const Obstacle& obstacle);
};

}  // namespace volery
