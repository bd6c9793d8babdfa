#include "scene/spline.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/limits.hpp"

namespace volery {
namespace {

constexpr std::size_t kSegmentsPerSpan = 16, kMinSegments = 128, kMaxSegments = 8192;

/// The polyline that is resampled is this many times finer than the result.
constexpr std::size_t kOversampling = 8;

/// Appends the span between the two middle points, without its end, as a cubic Hermite curve.
void append_span(const std::array<Vec3d, 4>& p, std::size_t steps, std::vector<Vec3d>& polyline) {
  const auto knot_gap = [&](int i) { return std::sqrt(length(p[i + 1] - p[i])); };
  const auto tangent_at = [&](int i) {
    const double before = knot_gap(i - 1), after = knot_gap(i);
    return ((p[i] - p[i - 1]) * (after / before) + (p[i + 1] - p[i]) * (before / after)) *
           (knot_gap(1) / (before + after));
  };
  const Vec3d first = tangent_at(1), last = tangent_at(2), chord = p[2] - p[1];
  for (std::size_t i = 0; i < steps; ++i) {
    const double t = static_cast<double>(i) / static_cast<double>(steps), rest = 1 - t;
    polyline.push_back(p[1] + chord * (t * t * (3 - 2 * t)) +
                       (first * rest - last * t) * (t * rest));
  }
}

}  // namespace

Spline Spline::through(std::span<const Vec3d> points, bool closed) {
  std::vector<Vec3d> knots;
  for (const Vec3d& point : points)
    if (knots.empty() || length(point - knots.back()) >= kSmallestValue) knots.push_back(point);
  while (closed && knots.size() > 2 && length(knots.back() - knots[0]) < kSmallestValue)
    knots.pop_back();

  // Each end gets a neighbor: the next point of the loop, or else a mirror image.
  const std::size_t count = knots.size(), spans = closed ? count : count - 1;
  knots.insert(knots.begin(), closed ? Vec3d(knots.back()) : knots[0] * 2 - knots[1]);
  knots.push_back(closed ? Vec3d(knots[1]) : knots[count] * 2 - knots[count - 1]);
  if (closed) knots.push_back(Vec3d(knots[2]));

  const std::size_t segments = std::clamp(kSegmentsPerSpan * spans, kMinSegments, kMaxSegments);
  std::vector<Vec3d> polyline;
  for (std::size_t i = 0; i < spans; ++i)
    append_span({knots[i], knots[i + 1], knots[i + 2], knots[i + 3]},
                kOversampling * segments / spans + 1, polyline);
  polyline.push_back(knots[spans + 1]);
  Spline spline;
  spline.assign(polyline, closed, static_cast<std::uint32_t>(segments));
  return spline;
}

void Spline::assign(std::span<const Vec3d> polyline, bool closed, std::uint32_t segments) {
  const auto leg = [&](std::size_t i) { return polyline[i + 1] - polyline[i]; };
  double whole = 0;
  for (std::size_t i = 0; i + 1 < polyline.size(); ++i) whole += length(leg(i));
  const double gap = std::max(whole, kSmallestValue) / segments;

  positions_.clear();
  double passed = 0;
  for (std::size_t i = 0, at = 0; i <= segments; ++i) {
    const double wanted = gap * static_cast<double>(i);
    while (at + 2 < polyline.size() && passed + length(leg(at)) <= wanted)
      passed += length(leg(at++));
    positions_.push_back(polyline[at] + unit(leg(at)) * (wanted - passed));
  }

  samples_.clear();
  // What is only rounding becomes 0, since its products could be subnormal.
  const auto append = [&](Vec3d vector, double scale) {
    for (const double x : vector.at)
      samples_.push_back(std::abs(x) < 1e-9 * scale ? 0 : static_cast<float>(x));
  };
  for (std::size_t i = 0; i <= segments; ++i) {
    const bool has_before = i > 0 || closed, has_after = i < segments || closed;
    const Vec3d here = positions_[i];
    const Vec3d from = has_before ? here - positions_[i > 0 ? i - 1 : segments - 1] : Vec3d{};
    const Vec3d to = has_after ? positions_[i < segments ? i + 1 : 1] - here : Vec3d{};
    append(here, gap);
    // Where the curve turns straight back, it goes on in its new direction.
    append(unit(length(from + to) > 1e-6 * gap ? from + to : to), 1);
    append(has_before && has_after ? (to - from) / (gap * gap) : Vec3d{}, 1 / gap);
  }
  segments_ = segments;
  length_ = static_cast<float>(gap * segments);
  closed_ = closed;
}

}  // namespace volery
