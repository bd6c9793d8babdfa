// Distances and sweeps against rods, boxes and triangles.
#pragma once

#include <array>
#include <limits>
#include <optional>

#include "base/vec3.hpp"

namespace volery {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// How a point lies to the nearest surface, from either side.
struct Gap {
  double distance = kInfinity;
  Vec3d normal;  ///< From the surface toward the point.
};

/// The gap of a point that is `height` above a surface, or below it if that is negative.
inline Gap gap_at(double height, Vec3d up) {
  return height < 0 ? Gap{-height, -up} : Gap{height, up};
}

/// A surface as it is seen from above.
struct Top {
  double height = 0;
  Vec3d grade;  ///< How much it rises per length along x and along z. The y is 0.
};

/// A straight move by a small ball.
struct Sweep {
  Vec3d from, move;
  double margin = 0;  ///< The ball's radius.

  Vec3d at(double time) const { return from + move * time; }
};

/// Where a sweep first touches a surface. One that starts in touch does so at time 0.
struct Hit {
  double time = 0;  ///< As a fraction of the move.
  Vec3d normal;     ///< Toward the ball.
};

inline void keep_earlier(std::optional<Hit>& first, const std::optional<Hit>& other) {
  if (other && (!first || other->time < first->time)) first = other;
}

/// The times at which an endless line is within a convex shape.
struct Span {
  double enter = kInfinity, leave = -kInfinity;

  bool empty() const { return enter > leave; }
  bool meets_move() const { return !empty() && enter <= 1 && leave >= 0; }
  Span within(Span other) const {
    return {std::max(enter, other.enter), std::min(leave, other.leave)};
  }
};

inline constexpr Box3d kAllSpace{Vec3d::splat(-kInfinity), Vec3d::splat(kInfinity)};

/// When `from + time * move` lies between `low` and `high`.
inline Span span_between(double from, double move, double low, double high) {
  if (move == 0) return from < low || from > high ? Span{} : Span{-kInfinity, kInfinity};
  const double first = (low - from) / move;
  const double second = (high - from) / move;
  return {std::min(first, second), std::max(first, second)};
}

/// When the sweep is within a box that is grown by its margin.
inline Span span_in(const Box3d& box, const Sweep& sweep) {
  Span span{-kInfinity, kInfinity};
  for (int k = 0; k < 3; ++k)
    span = span.within(span_between(sweep.from[k], sweep.move[k], box.low[k] - sweep.margin,
                                    box.high[k] + sweep.margin));
  return span;
}

/// When `offset + time * move` is within `radius` of 0.
Span span_in_ball(Vec3d offset, Vec3d move, double radius);

/// A line segment, which may have no length.
struct Segment {
  Vec3d from, to;

  Vec3d nearest(Vec3d point) const {
    const Vec3d axis = to - from;
    const double along = dot(point - from, axis);
    if (along <= 0) return from;
    const double length2 = dot(axis, axis);
    return along >= length2 ? to : from + axis * (along / length2);
  }

  /// When the center of the sweep is in the cylinder of that radius, with its ends moved out by
  /// `more`.
  Span cylinder_span(const Sweep& sweep, double radius, double more) const;

  /// When the center of the sweep is within `radius` of the rod.
  Span span(const Sweep& sweep, double radius) const;

  /// The first touch of the capsule of that radius, from outside.
  std::optional<Hit> hit(const Sweep& sweep, double radius) const;
};

/// A triangle with two sides, which may have no area.
struct Triangle {
  std::array<Vec3d, 3> corners;

  Segment edge(int i) const { return {corners[i], corners[(i + 1) % 3]}; }

  /// The normal, as long as twice the area.
  Vec3d area() const { return cross(corners[1] - corners[0], corners[2] - corners[0]); }

  Vec3d nearest(Vec3d point) const;
  std::optional<Hit> hit(const Sweep& sweep) const;

  /// The cut by a plane just above `z`. Triangles that share an edge agree on its end to the bit.
  std::optional<Segment> cut(double z) const;
};

/// Returns -1 for each negative component, and 1 for the others.
inline Vec3d signs_of(Vec3d v) {
  return {v[0] < 0 ? -1.0 : 1, v[1] < 0 ? -1.0 : 1, v[2] < 0 ? -1.0 : 1};
}

/// The part of `v` across a unit `direction`.
inline Vec3d across(Vec3d v, Vec3d direction) { return v - direction * dot(v, direction); }

/// A unit vector across `axis` that keeps to the plane of a 2D world.
inline Vec3d sideways_of(Vec3d axis) {
  const Vec3d side = unit(cross({0, 0, 1}, axis));
  return side == Vec3d{} ? Vec3d{0, 1, 0} : side;
}

}  // namespace volery
