#pragma once

#include "solid/posed_shape.hpp"
#include "solid/primitive.hpp"

namespace volery {

/// A half-space, which is solid on the side opposite its normal.
class Plane {
 public:
  Plane(Vec3d at, Vec3d normal) : at_(at), normal_(normal) {}

  std::optional<Box3d> extent() const { return std::nullopt; }
  bool contains(Vec3d point) const { return height(point) < 0; }
  Gap gap(Vec3d point, double /*reach*/) const { return gap_at(height(point), normal_); }

  std::optional<Hit> hit(const Sweep& sweep) const {
    const double start = height(sweep.from) - sweep.margin;
    const double end = start + dot(sweep.move, normal_);
    if (start > 0 && end > 0) return std::nullopt;
    return Hit{start > 0 ? start / (start - end) : 0, normal_};
  }

  void for_each_span(Vec3d point, HeightSpanReader visit) const {
    if (std::abs(normal_[1]) < 1e-9) {
      if (contains(point)) visit({-kInfinity, kInfinity, {}});
      return;
    }
    const double surface = at_[1] - dot(level_part(point - at_), normal_) / normal_[1];
    visit(normal_[1] > 0 ? HeightSpan{-kInfinity, surface, grade_of(normal_)}
                         : HeightSpan{surface, kInfinity, {}});
  }
  bool has_wall() const { return is_wall(normal_, kSkyward); }

  Primitive primitive(Vec3d center) const {
    return {
        Primitive::kPlane, false, Vec3f(center - normal_ * height(center)), {Vec3f(normal_)}, {}};
  }
  bool is_concave() const { return false; }

 private:
  double height(Vec3d point) const { return dot(point - at_, normal_); }

  Vec3d at_, normal_;
};

struct PlaneShape {
  static constexpr bool kBaked = false;
  static constexpr Symmetry kSymmetry = Symmetry::kAxial;

  static void pose(const Obstacle& obstacle, PosedShape& posed) {
    posed.transform.rotation = Quatd::between({1, 0, 0}, obstacle.normal);
  }
  static double bounding_radius(const PosedShape& /*plane*/) { return kInfinity; }
  static int parts(const PosedShape& /*plane*/) { return 1; }

  template <class Result>
  static Result part(const PosedShape& plane, int /*index*/) {
    return Result(Plane(plane.transform.at, plane.axis()));
  }
};

}  // namespace volery
