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

  Box3d box() const;

 private:
  Vec3d local(Vec3d point) const { return rotation_.unrotate(point - center_) / scale_; }
  Vec3d to_world(Vec3d direction) const;

  const BakedSurface* surface_;
  Rotation rotation_;
  double scale_;
  Vec3d center_;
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
