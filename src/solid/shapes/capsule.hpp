#pragma once

#include <algorithm>

#include "solid/posed_shape.hpp"
#include "solid/primitive.hpp"

namespace volery {

/// The points within a radius of a segment, or for a tank, all the others.
class Capsule {
 public:
  Capsule(const Segment& core, double radius, bool tank)
      : core_(core), radius_(radius), tank_(tank) {}

  std::optional<Box3d> extent() const {
    if (tank_) return std::nullopt;
    const Box3d ends{min_each(core_.from, core_.to), max_each(core_.from, core_.to)};
    return ends.grown(radius_);
  }

  bool contains(Vec3d point) const {
    const double distance = length(point - core_.nearest(point));
    return tank_ ? distance > radius_ : distance < radius_;
  }

  Gap gap(Vec3d point, double /*reach*/) const {
    const Vec3d offset = point - core_.nearest(point);
    const double distance = length(offset);
    const Vec3d outward =
        distance > 0 ? offset * (1 / distance) : perpendicular_to(core_.to - core_.from);
    return tank_ ? gap_at(radius_ - distance, -outward) : gap_at(distance - radius_, outward);
  }

  std::optional<Hit> hit(const Sweep& sweep) const {
    if (!tank_) return core_.hit(sweep, radius_);
    const Span room = core_.span(sweep, std::max(radius_ - sweep.margin, 0.0));
    const double time = room.enter > 0 ? 0 : std::max(room.leave, 0.0);
    if (time > 1) return std::nullopt;
    return Hit{time, unit(core_.nearest(sweep.at(time)) - sweep.at(time))};
  }

  void for_each_span(Vec3d point, HeightSpanReader visit) const {
    const Sweep line = vertical_through(point);
    const Span inside = core_.span(line, radius_);
    if (inside.empty()) {
      if (tank_) visit({-kInfinity, kInfinity, {}});
      return;
    }
    const double low = point[1] + inside.enter, high = point[1] + inside.leave;
    const Vec3d grade = grade_of(surface_normal(line.at(tank_ ? inside.enter : inside.leave)));
    if (!tank_) return visit({low, high, grade});
    visit({-kInfinity, low, grade});
    visit({high, kInfinity, {}});
  }

  Primitive primitive(Vec3d /*center*/) const {
    const Vec3d way = core_.to - core_.from;
    return {Primitive::kCapsule,
            tank_,
            Vec3f(core_.from),
            {Vec3f(unit(way))},
            Vec3f(Vec3d{length(way), radius_, 0})};
  }
  bool is_concave() const { return tank_; }

 private:
  /// The normal at a point of the surface, toward the free side.
  Vec3d surface_normal(Vec3d point) const {
    const Vec3d outward = unit(point - core_.nearest(point));
    return tank_ ? -outward : outward;
  }

  Segment core_;
  double radius_;
  bool tank_;
};

struct CapsuleShape {
  static constexpr bool kBaked = false;
  static constexpr Symmetry kSymmetry = Symmetry::kAxial;

  /// The size holds the length and the radius.
  static void pose(const Obstacle& obstacle, PosedShape& posed) {
    const Vec3d axis = obstacle.to - obstacle.at;
    posed.size = {length(axis), obstacle.radius, 0};
    if (posed.size[0] > 0) posed.transform.rotation = Quatd::between({1, 0, 0}, unit(axis));
  }
  static double bounding_radius(const PosedShape& capsule) {
    return capsule.size[0] + capsule.size[1];
  }
  static int parts(const PosedShape& /*capsule*/) { return 1; }

  template <class Result>
  static Result part(const PosedShape& capsule, int /*index*/) {
    const Vec3d at = capsule.transform.at;
    return Result(
        Capsule({at, at + capsule.axis() * capsule.size[0]}, capsule.size[1], capsule.inside));
  }
};

}  // namespace volery
