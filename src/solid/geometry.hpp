// Distances and sweeps against segments, boxes and triangles.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "base/function_ref.hpp"
#include "base/vec3.hpp"

namespace volery {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// The unsigned distance from a point to the nearest surface, and the direction to the point.
struct Gap {
  double distance = kInfinity;
  Vec3d normal;  ///< From the surface toward the point.
};

/// The gap of a point that is `height` above a surface, or below it if that is negative.
inline Gap gap_at(double height, Vec3d up) {
  return height < 0 ? Gap{-height, -up} : Gap{height, up};
}

/// The height and slope of a surface at one horizontal position.
struct HeightSample {
  double height = 0;
  Vec3d grade;  ///< The gradient of the height along x and z. Its y is 0.
};

inline Vec3d level_part(Vec3d v) { return {v[0], 0, v[2]}; }
inline constexpr Vec3d kSkyward{0, 1, 0};

/// The heights between which a vertical line is inside a solid, and the slope of the upper surface.
/// Where the line crosses a mesh's triangle, the two heights are equal.
struct HeightSpan {
  double bottom = 0, top = 0;
  Vec3d grade;
};
using HeightSpanReader = FunctionRef<void(const HeightSpan&)>;

/// The gradient of the height of a surface with this upward normal.
inline Vec3d grade_of(Vec3d normal) { return level_part(normal) / -std::max(normal[1], 1e-6); }

/// Whether a surface is steeper than 45 degrees, so that it could stand unseen between two samples
/// of the ground. `up` is a unit vector, and the normal may have any length and either sign.
inline bool is_wall(Vec3d normal, Vec3d up) {
  return 2 * dot(normal, up) * dot(normal, up) < dot(normal, normal);
}

/// A sphere that moves in a straight line.
struct Sweep {
  Vec3d from, move;
  double margin = 0;  ///< The sphere's radius.

  Vec3d at(double time) const { return from + move * time; }
};

/// Where a sweep first touches a surface. A sweep that starts in contact hits at time 0.
struct Hit {
  double time = 0;  ///< As a fraction of the move.
  Vec3d normal;     ///< Points toward the swept sphere.
};

inline void keep_earlier(std::optional<Hit>& first, const std::optional<Hit>& other) {
  if (other && (!first || other->time < first->time)) first = other;
}

/// The interval of times in which an infinite line is inside a convex shape.
struct Span {
  double enter = kInfinity, leave = -kInfinity;

  bool empty() const { return enter > leave; }
  bool meets_move() const { return !empty() && enter <= 1 && leave >= 0; }
  Span within(Span other) const {
    return {std::max(enter, other.enter), std::min(leave, other.leave)};
  }
};

/// The vertical line through a point, as a sweep whose times are heights above that point.
inline Sweep vertical_through(Vec3d point) { return {point, kSkyward, 0}; }

inline constexpr Box3d kAllSpace{Vec3d::splat(-kInfinity), Vec3d::splat(kInfinity)};

/// Returns the times at which `from + time * move` lies between `low` and `high`.
inline Span span_between(double from, double move, double low, double high) {
  if (move == 0) return from < low || from > high ? Span{} : Span{-kInfinity, kInfinity};
  const double first = (low - from) / move;
  const double second = (high - from) / move;
  return {std::min(first, second), std::max(first, second)};
}

/// Returns the times at which the sweep's center is in the box, grown by the sweep's margin.
inline Span span_in(const Box3d& box, const Sweep& sweep) {
  Span span{-kInfinity, kInfinity};
  for (int k = 0; k < 3; ++k)
    span = span.within(span_between(sweep.from[k], sweep.move[k], box.low[k] - sweep.margin,
                                    box.high[k] + sweep.margin));
  return span;
}

/// Returns the times at which `offset + time * move` is within `radius` of the origin.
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

  /// Returns the times at which the sweep's center is in the cylinder of that radius, with each end
  /// moved out by `extension`.
  Span cylinder_span(const Sweep& sweep, double radius, double extension) const;

  /// Returns the times at which the sweep's center is within `radius` of the segment.
  Span span(const Sweep& sweep, double radius) const;

  /// Returns the first hit, from outside, on the capsule of that radius.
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

  /// Returns the time at which a line with a unit direction passes through it. A line through a
  /// shared edge crosses both triangles, so rounding opens no crack between them.
  std::optional<double> crossing(const Sweep& line) const {
    const Vec3d a = corners[0] - line.from, b = corners[1] - line.from, c = corners[2] - line.from;
    const Vec3d weights{dot(cross(b, c), line.move), dot(cross(c, a), line.move),
                        dot(cross(a, b), line.move)};
    const double sum = weights[0] + weights[1] + weights[2];
    const Vec3d signed_alike = weights * sum;
    if (sum == 0 || std::min({signed_alike[0], signed_alike[1], signed_alike[2]}) < 0)
      return std::nullopt;
    return dot(a * weights[0] + b * weights[1] + c * weights[2], line.move) / sum;
  }

  /// Intersects it with a plane just above `z`. Triangles that share an edge get exactly the same
  /// point on it.
  std::optional<Segment> cut(double z) const;
};

/// Returns -1 for each negative component, and 1 for the others.
inline Vec3d signs_of(Vec3d v) {
  return {v[0] < 0 ? -1.0 : 1, v[1] < 0 ? -1.0 : 1, v[2] < 0 ? -1.0 : 1};
}

/// Returns the component of `v` that is perpendicular to a unit `direction`.
inline Vec3d across(Vec3d v, Vec3d direction) { return v - direction * dot(v, direction); }

/// Returns a unit vector perpendicular to `axis`. It lies in the x-y plane, so it also suits a 2D
/// world.
inline Vec3d perpendicular_to(Vec3d axis) {
  const Vec3d side = unit(cross({0, 0, 1}, axis));
  return side == Vec3d{} ? Vec3d{0, 1, 0} : side;
}

}  // namespace volery
