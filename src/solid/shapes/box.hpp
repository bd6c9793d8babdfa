#pragma once

#include <algorithm>

#include "solid/shapes/plane.hpp"

namespace volery {

/// An oriented box. In 2D it has no faces across z.
class Cuboid {
 public:
  Cuboid(Vec3d at, Vec3d half, const Rotation& rotation, int dimensions)
      : at_(at), box_{-half, half}, rotation_(rotation), dimensions_(dimensions) {
    Vec3d reach;
    for (int k = 0; k < dimensions; ++k) reach += absolute(rotation.axis(k)) * half[k];
    extent_ = {at - reach, at + reach};
  }

  std::optional<Box3d> extent() const { return extent_; }

  bool contains(Vec3d point) const { return face_near(local(point)).distance < 0; }

  Gap gap(Vec3d point, double /*reach*/) const {
    const Vec3d inner = local(point);
    const Vec3d offset = inner - box_.clamp(inner);
    if (const double distance = length(offset); distance > 0)
      return {distance, rotation_(offset * (1 / distance))};
    const Gap face = face_near(inner);
    return gap_at(face.distance, rotation_(face.normal));
  }

  std::optional<Hit> hit(const Sweep& sweep) const {
    const Sweep inner{local(sweep.from), rotation_.unrotate(sweep.move), sweep.margin};
    const Span inside = span_in(box_, inner);
    if (!inside.meets_move()) return std::nullopt;
    const double time = std::max(inside.enter, 0.0);
    return Hit{time, rotation_(face_near(inner.at(time)).normal)};
  }

  void for_each_span(Vec3d point, HeightSpanReader visit) const {
    const Sweep line{local(point), rotation_.unrotate(kSkyward), 0};
    const Span inside = span_in(box_, line);
    if (inside.empty()) return;
    visit({point[1] + inside.enter, point[1] + inside.leave,
           grade_of(rotation_(face_near(line.at(inside.leave)).normal))});
  }

  Primitive primitive(Vec3d /*center*/) const {
    const auto axis = [&](int k) { return Vec3f(rotation_.axis(k)); };
    return {Primitive::kCuboid, false, Vec3f(at_), {axis(0), axis(1), axis(2)}, Vec3f(box_.high)};
  }
  bool is_concave() const { return false; }

 private:
  Vec3d local(Vec3d point) const { return rotation_.unrotate(point - at_); }

  /// The face that a point is highest above, and its height there, which is negative inside.
  Gap face_near(Vec3d inner) const {
    Vec3d heights = absolute(inner) - box_.high;
    if (dimensions_ == 2) heights[2] = -kInfinity;
    const int axis = largest_axis(heights);
    Gap face{heights[axis], {}};
    face.normal[axis] = inner[axis] < 0 ? -1 : 1;
    return face;
  }

  Vec3d at_;
  Box3d box_;
  Rotation rotation_;
  int dimensions_;
  Box3d extent_;
};

/// As a tank, a box is one plane for each wall.
struct BoxShape {
  static constexpr bool kBaked = false;
  static constexpr Symmetry kSymmetry = Symmetry::kNone;

  /// The size holds the half extents.
  static void pose(const Obstacle& obstacle, PosedShape& posed) { posed.size = obstacle.size / 2; }
  static double bounding_radius(const PosedShape& box) { return length(box.size); }
  static int parts(const PosedShape& box) { return box.inside ? 2 * box.dimensions : 1; }

  template <class Result>
  static Result part(const PosedShape& box, int wall) {
    const Rotation rotation(box.transform.rotation);
    if (!box.inside) return Result(Cuboid(box.transform.at, box.size, rotation, box.dimensions));
    const Vec3d inward = wall % 2 == 0 ? rotation.axis(wall / 2) : -rotation.axis(wall / 2);
    return Result(Plane(box.transform.at - inward * box.size[wall / 2], inward));
  }
};

}  // namespace volery
