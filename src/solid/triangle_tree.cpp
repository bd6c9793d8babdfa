#include "solid/triangle_tree.hpp"

#include <utility>

#include "base/random.hpp"

namespace volery {
namespace {

constexpr std::uint32_t kLeafSize = 4;

Box3d bounding_box(const Triangle& triangle) {
  const auto& [a, b, c] = triangle.corners;
  return {min_each(min_each(a, b), c), max_each(max_each(a, b), c)};
}

/// Whether a ray along +x crosses the triangle. At a shared edge or corner it counts just once.
bool is_crossed(const Triangle& triangle, Vec3d origin) {
  const std::optional<Segment> cut = triangle.cut(origin[2]);
  if (!cut) return false;
  const auto [a, b] = *cut;
  if ((a[1] > origin[1]) == (b[1] > origin[1])) return false;
  return a[0] + (b[0] - a[0]) * ((origin[1] - a[1]) / (b[1] - a[1])) > origin[0];
}

}  // namespace

TriangleTree::TriangleTree(Shell shell)
    : shell_(std::move(shell)),
      has_sheets_(std::count(shell_.parts.begin(), shell_.parts.end(), Shell::kSheet) > 0),
      has_closed_parts_(std::any_of(shell_.parts.begin(), shell_.parts.end(),
                                    [](std::uint32_t part) { return part != Shell::kSheet; })) {
  const auto box_of = [&](std::uint32_t i) { return bounding_box(shell_.triangles[i]); };
  tree_ = BoxTree(static_cast<std::uint32_t>(shell_.triangles.size()), box_of, kLeafSize);
}

std::optional<Vec3d> TriangleTree::nearest(Vec3d point, double reach, double slack) const {
  std::optional<Vec3d> best;
  double best2 = reach * reach;
  const auto cost = [&](const Box3d& box) {
    const double distance2 = box.distance2(point), size = largest(box.size());
    return 16 * size * size < distance2 ? distance2 * slack : distance2;
  };
  tree_.search(cost, best2, [&](std::uint32_t i) {
    const Triangle triangle = shell_.triangles[i];
    if (cost(bounding_box(triangle)) > best2) return;
    const Vec3d candidate = triangle.nearest(point);
    const double distance2 = dot(point - candidate, point - candidate);
    if (distance2 > best2) return;
    best2 = distance2;
    best = candidate;
  });
  return best;
}

std::optional<Hit> TriangleTree::hit(const Sweep& sweep) const {
  const auto arrival = [&](const Box3d& box) {
    const Span inside = span_in(box, sweep);
    return inside.meets_move() ? inside.enter : kInfinity;
  };
  std::optional<Hit> first;
  double latest = 1;
  tree_.search(arrival, latest, [&](std::uint32_t i) {
    keep_earlier(first, shell_.triangles[i].hit(sweep));
    if (first) latest = first->time;
  });
  return first;
}

bool TriangleTree::encloses(Vec3d point) const {
  if (!has_closed_parts_ || box().distance2(point) > 0) return false;
  const Box3d ray{point, {kInfinity, point[1], point[2]}};
  // The hashes of the parts that are crossed an even number of times cancel.
  std::uint64_t odd_parts = 0;
  tree_.for_each([&](const Box3d& box) { return box.overlaps(ray); },
                 [&](std::uint32_t i) {
                   if (shell_.parts[i] != Shell::kSheet && is_crossed(shell_.triangles[i], point))
                     odd_parts ^= mix(shell_.parts[i]);
                 });
  return odd_parts != 0;
}

}  // namespace volery
