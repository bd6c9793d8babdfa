// The shape and inner order of a flock (Ballerini et al. 2008, Cavagna et al. 2010).
#include <limits>
#include <numeric>
#include <set>

#include "base/convex_hull.hpp"
#include "base/text.hpp"
#include "measure/cloud.hpp"
#include "measure/measures.hpp"
#include "measure/principal_axes.hpp"

namespace volery {
namespace {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t kRanks = Structure::kRanks;

double ratio(double a, double b) { return b > 0 ? a / b : kUndefined; }

/// Returns the indices of the points that are corners of their hull. A prism has two for each.
std::set<std::uint32_t> corners_of(const ConvexHull& hull, int dimensions) {
  std::set<std::uint32_t> corners;
  for (const auto& [a, b, c] : hull.faces) {
    // The flat ends of a prism may have inner points among their vertices.
    if (dimensions == 2 && a % 2 == b % 2 && b % 2 == c % 2) continue;
    for (const std::uint32_t corner : {a, b, c})
      corners.insert(dimensions == 2 ? corner / 2 : corner);
  }
  return corners;
}

/// The greatest distance between two points, of which both are corners of the hull if it has any.
double diameter_of(const std::vector<Vec3d>& points, const ConvexHull& hull, int dimensions,
                   Vec3d long_axis) {
  std::vector<Vec3d> ends;
  for (const std::uint32_t corner : corners_of(hull, dimensions)) ends.push_back(points[corner]);
  // Without a hull, the extremes along the longest axis stand in for its corners.
  const auto [low, high] = std::minmax_element(
      points.begin(), points.end(),
      [&](const Vec3d& a, const Vec3d& b) { return dot(a, long_axis) < dot(b, long_axis); });
  double farthest = length(*high - *low);
  for (const Vec3d& a : ends)
    for (const Vec3d& b : ends) farthest = std::max(farthest, length(a - b));
  return farthest;
}

/// Returns the indices of the points by their distance to the hull, nearest first.
std::vector<std::uint32_t> by_depth(const std::vector<Vec3d>& points, const ConvexHull& hull,
                                    int dimensions) {
  std::vector<double> depths(points.size(), std::numeric_limits<double>::infinity());
  for (const auto& [a, b, c] : hull.faces) {
    const Vec3d corner = hull.vertices[a];
    const Vec3d normal = unit(cross(hull.vertices[b] - corner, hull.vertices[c] - corner));
    for (std::size_t i = 0; i < points.size() && normal != Vec3d{}; ++i)
      depths[i] = std::min(depths[i], dot(corner - points[i], normal));
  }
  // Rounding must not rank the corners, which in a small flock are more than a fifth.
  for (const std::uint32_t corner : corners_of(hull, dimensions))
    depths[corner] = -std::numeric_limits<double>::infinity();
  std::vector<std::uint32_t> order(points.size());
  std::iota(order.begin(), order.end(), 0U);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return depths[a] < depths[b]; });
  return order;
}

/// What depends on the neighbors of each animal.
class Neighborhoods {
 public:
  Neighborhoods(const Cloud& cloud, const Runner& runner)
      : cloud_(cloud),
        ranks_(std::min(kRanks, cloud.points().size() - 1)),
        neighbors_(cloud.neighbors(ranks_, runner)) {}

  double mean_nearest(std::span<const std::uint32_t> animals) const {
    double sum = 0;
    for (const std::uint32_t i : animals) sum += length(offset(i, 0));
    return ratio(sum, static_cast<double>(animals.size()));
  }

  /// How well the direction in which neighbors of a rank are rarest agrees with the heading.
  double anisotropy(std::span<const std::uint32_t> animals, std::size_t rank, Vec3d heading,
                    int dimensions) const {
    if (rank >= ranks_ || heading == Vec3d{}) return kUndefined;
    PrincipalAxes directions;
    for (const std::uint32_t i : animals) directions.add(unit(offset(i, rank)));
    const double agreement = dot(directions.solve(dimensions)[0].direction, heading);
    return agreement * agreement;
  }

 private:
  Vec3d offset(std::size_t i, std::size_t rank) const {
    return cloud_.offset(i, neighbors_[i * ranks_ + rank]);
  }

  const Cloud& cloud_;
  std::size_t ranks_;
  std::vector<std::uint32_t> neighbors_;
};

}  // namespace

Structure structure_of(const Frame& frame, const Arena& arena, const Runner& runner) {
  if (arena.up < 0 || arena.up > 2) fail("up must be 0, 1 or 2, not {}", arena.up);
  const Sample sample = sample_of(frame, arena);
  const std::vector<std::uint32_t> members = members_of(sample, arena.link, runner);
  Structure result;
  result.count = members.size();
  result.values.fill(kUndefined);
  result.anisotropy.fill(kUndefined);
  auto& [share, center_speed, nearest, polarization, diameter, thickness, width_ratio, length_ratio,
         level, edge_spacing, velocity_range, speed_range] = result.values;
  const auto count = static_cast<double>(members.size());
  share = ratio(count, static_cast<double>(sample.positions.size()));
  if (members.size() < 2) return result;

  const Cloud cloud(sample, members, runner);
  const std::vector<Vec3d>& points = cloud.points();
  const int dimensions = frame.dimensions;
  PrincipalAxes spread;
  for (const Vec3d& point : points) spread.add(point);
  const auto axes = spread.solve(dimensions);
  const ConvexHull hull = convex_hull(points, dimensions);
  diameter = diameter_of(points, hull, dimensions, axes[dimensions - 1].direction);
  thickness = std::sqrt(axes[0].variance / count);
  if (!hull.faces.empty()) {
    length_ratio = std::sqrt(ratio(axes[dimensions - 1].variance, axes[0].variance));
    if (dimensions == 3) width_ratio = std::sqrt(ratio(axes[1].variance, axes[0].variance));
  }
  if (dimensions == 3) level = std::abs(axes[0].direction[arena.up]);

  // The members ascend, so those with a velocity come first, as a sample needs them.
  Sample moving;
  Vec3d velocities, headings;
  for (std::size_t i = 0; i < members.size() && members[i] < sample.velocities.size(); ++i) {
    moving.positions.emplace_back(points[i]);
    velocities += moving.velocities.emplace_back(sample.velocities[members[i]]);
    headings += unit(moving.velocities.back());
  }
  center_speed = ratio(length(velocities), static_cast<double>(moving.velocities.size()));
  polarization = ratio(length(headings), static_cast<double>(moving.velocities.size()));
  const Correlation correlation = correlation_of(moving, 40);
  velocity_range = ratio(correlation.length.value_or(kUndefined), diameter);
  speed_range = ratio(correlation.speed_length.value_or(kUndefined), diameter);

  const Neighborhoods neighborhoods(cloud, runner);
  const std::vector<std::uint32_t> order = by_depth(points, hull, dimensions);
  nearest = neighborhoods.mean_nearest(order);
  const std::size_t fifth = points.size() / 5;
  if (hull.faces.empty() || fifth == 0) return result;
  edge_spacing = ratio(neighborhoods.mean_nearest(std::span(order).first(fifth)),
                       neighborhoods.mean_nearest(std::span(order).last(fifth)));
  for (std::size_t rank = 0; rank < kRanks; ++rank)
    result.anisotropy[rank] = neighborhoods.anisotropy(std::span(order).subspan(fifth), rank,
                                                       unit(velocities), dimensions);
  return result;
}

}  // namespace volery
