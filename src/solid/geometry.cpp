#include "solid/geometry.hpp"

#include <cmath>
#include <utility>

namespace volery {

// Works from the closest approach, since the usual discriminant loses a tiny radius to rounding.
Span span_in_ball(Vec3d offset, Vec3d move, double radius) {
  const double speed2 = dot(move, move);
  if (speed2 == 0) return length(offset) > radius ? Span{} : Span{-kInfinity, kInfinity};
  const double closest = -dot(offset, move) / speed2;
  const Vec3d miss = offset + move * closest;
  const double depth2 = radius * radius - dot(miss, miss);
  if (depth2 < 0) return {};
  const double half = std::sqrt(depth2 / speed2);
  return {closest - half, closest + half};
}

namespace {

Span joined(Span a, Span b) {
  return b.empty() ? a : Span{std::min(a.enter, b.enter), std::max(a.leave, b.leave)};
}

bool is_beyond(const Segment& edge, Vec3d area, Vec3d point) {
  return dot(cross(edge.to - edge.from, point - edge.from), area) <= 0;
}

}  // namespace

Span Segment::span(const Sweep& sweep, double radius) const {
  const Span first_end = span_in_ball(sweep.from - from, sweep.move, radius);
  if (length(to - from) == 0) return first_end;
  const Span ends = joined(first_end, span_in_ball(sweep.from - to, sweep.move, radius));
  return joined(ends, cylinder_span(sweep, radius, 0));
}

Span Segment::cylinder_span(const Sweep& sweep, double radius, double extension) const {
  const Vec3d offset = sweep.from - from;
  const double size = length(to - from);
  const Vec3d axis = (to - from) / size;
  return span_in_ball(across(offset, axis), across(sweep.move, axis), radius)
      .within(span_between(dot(offset, axis), dot(sweep.move, axis), -extension, size + extension));
}

std::optional<Hit> Segment::hit(const Sweep& sweep, double radius) const {
  const Span inside = span(sweep, radius + sweep.margin);
  if (!inside.meets_move()) return std::nullopt;
  const double time = std::max(inside.enter, 0.0);
  const Vec3d point = sweep.at(time);
  return Hit{time, unit(point - nearest(point))};
}

Vec3d Triangle::nearest(Vec3d point) const {
  const Vec3d normal = area();
  Vec3d best;
  double best2 = kInfinity;
  for (int i = 0; i < 3; ++i) {
    if (!is_beyond(edge(i), normal, point)) continue;
    const Vec3d candidate = edge(i).nearest(point);
    if (const double distance2 = dot(point - candidate, point - candidate); distance2 < best2) {
      best2 = distance2;
      best = candidate;
    }
  }
  if (best2 < kInfinity) return best;
  return point - normal * (dot(point - corners[0], normal) / dot(normal, normal));
}

std::optional<Hit> Triangle::hit(const Sweep& sweep) const {
  const Vec3d front = unit(area());
  const Vec3d normal = dot(sweep.from - corners[0], front) < 0 ? -front : front;
  const double start = dot(sweep.from - corners[0], normal) - sweep.margin;
  const double end = start + dot(sweep.move, normal);
  if (start > 0 && end > 0) return std::nullopt;

  const double time = start > 0 ? start / (start - end) : 0;
  bool on_face = true;
  for (int i = 0; i < 3; ++i) on_face = on_face && !is_beyond(edge(i), front, sweep.at(time));
  if (on_face) return Hit{time, normal};

  std::optional<Hit> first;
  for (int i = 0; i < 3; ++i) keep_earlier(first, edge(i).hit(sweep, 0));
  return first;
}

std::optional<Segment> Triangle::cut(double z) const {
  std::array<Vec3d, 2> ends;
  int found = 0;
  for (int i = 0; i < 3; ++i) {
    auto [low, high] = edge(i);
    if ((low[2] > z) == (high[2] > z)) continue;
    if (low[2] > z) std::swap(low, high);
    ends[found] = low + (high - low) * ((z - low[2]) / (high[2] - low[2]));
    ends[found++][2] = z;
  }
  if (found == 0) return std::nullopt;
  return Segment{ends[0], ends[1]};
}

}  // namespace volery
