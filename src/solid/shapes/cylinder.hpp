#pragma once

#include <algorithm>

#include "solid/shapes/capsule.hpp"
#include "solid/shapes/plane.hpp"

namespace volery {

class Cylinder {
 public:
  Cylinder(Vec3d at, Vec3d axis, double length, double radius)
      : at_(at), axis_(axis), length_(length), radius_(radius) {}

  std::optional<Box3d> extent() const { return Capsule(core(), radius_, false).extent(); }
  bool contains(Vec3d point) const { return faces_at(point).nearest().distance < 0; }

  Gap gap(Vec3d point, double /*reach*/) const {
    const Faces faces = faces_at(point);
    if (faces.side.distance <= 0 || faces.end.distance <= 0)
      return gap_at(faces.nearest().distance, faces.nearest().normal);
    const Vec3d from_rim =
        faces.side.normal * faces.side.distance + faces.end.normal * faces.end.distance;
    return {length(from_rim), unit(from_rim)};
  }

  std::optional<Hit> hit(const Sweep& sweep) const {
    const Span inside = core().cylinder_span(sweep, radius_ + sweep.margin, sweep.margin);
    if (!inside.meets_move()) return std::nullopt;
    const double time = std::max(inside.enter, 0.0);
    return Hit{time, faces_at(sweep.at(time)).nearest().normal};
  }

  void for_each_span(Vec3d point, HeightSpanReader visit) const {
    const Sweep line = vertical_through(point);
    const Span inside = core().cylinder_span(line, radius_, 0);
    if (inside.empty()) return;
    visit({point[1] + inside.enter, point[1] + inside.leave,
           grade_of(faces_at(line.at(inside.leave)).nearest().normal)});
  }

  Primitive primitive(Vec3d /*center*/) const {
    return {Primitive::kCylinder,
            false,
            Vec3f(at_ + axis_ * (length_ / 2)),
            {Vec3f(axis_)},
            Vec3f(Vec3d{length_ / 2, radius_, 0})};
  }
  bool is_concave() const { return false; }

 private:
  /// How high a point is above the side and the nearer end. Inside, both are negative.
  struct Faces {
    Gap side, end;
    Gap nearest() const { return side.distance > end.distance ? side : end; }
  };

  Faces faces_at(Vec3d point) const {
    const double along = dot(point - at_, axis_) - length_ / 2;
    const Vec3d off = across(point - at_, axis_);
    return {{length(off) - radius_, length(off) > 0 ? unit(off) : perpendicular_to(axis_)},
            {std::abs(along) - length_ / 2, along < 0 ? -axis_ : axis_}};
  }

  Segment core() const { return {at_, at_ + axis_ * length_}; }

  Vec3d at_, axis_;
  double length_, radius_;
};

/// A cylinder is posed like a capsule. As a tank it is a capsule whose ends two planes cut off.
struct CylinderShape : CapsuleShape {
  static int parts(const PosedShape& cylinder) { return cylinder.inside ? 3 : 1; }

  template <class Result>
  static Result part(const PosedShape& cylinder, int index) {
    if (cylinder.inside && index == 0) return CapsuleShape::part<Result>(cylinder, 0);
    const Vec3d at = cylinder.transform.at, axis = cylinder.axis();
    if (!cylinder.inside) return Result(Cylinder(at, axis, cylinder.size[0], cylinder.size[1]));
    return Result(index == 1 ? Plane(at, axis) : Plane(at + axis * cylinder.size[0], -axis));
  }
};

}  // namespace volery
