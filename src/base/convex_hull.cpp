// An incremental convex hull. Its orientation tests use integers on a fine grid, so that coplanar
// points, which most hulls have, can't get contradictory answers.
#include "base/convex_hull.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace volery {
namespace {

using GridPoint = Vec3<std::int64_t>;
using Corners = std::array<std::uint32_t, 3>;

std::vector<GridPoint> quantize(std::span<const Vec3d> points) {
  constexpr double kSteps = 1 << 20;  // Six times its cube fits in 63 bits.
  Box3d box;
  for (const Vec3d& point : points) box.add(point);
  std::vector<GridPoint> grid(points.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    for (int k = 0; k < 3; ++k)
      if (box.size()[k] > 0)
        grid[i][k] = std::llround((points[i][k] - box.low[k]) / box.size()[k] * kSteps);
  return grid;
}

class HullBuilder {
 public:
  explicit HullBuilder(std::span<const Vec3d> points) : points_(quantize(points)) {}

  /// Returns no faces if the points enclose no volume.
  std::vector<Corners> build() {
    const std::uint32_t b = argmax([&](GridPoint p) { return max_norm(p - points_[0]); });
    const std::uint32_t c = argmax(
        [&](GridPoint p) { return max_norm(cross(points_[b] - points_[0], p - points_[0])); });
    const std::uint32_t d = argmax([&](GridPoint p) { return std::abs(height({0, b, c}, p)); });
    // Rounding to the grid lifts points of one plane up to about a step off it.
    const std::int64_t area = max_norm(cross(points_[b] - points_[0], points_[c] - points_[0]));
    if (std::abs(height({0, b, c}, points_[d])) <= 8 * area) return {};
    faces_ = {{0, b, c}, {0, c, b}};
    add(d);
    for (std::uint32_t i = 0; i < points_.size(); ++i) add(i);
    return faces_;
  }

 private:
  static std::int64_t max_norm(GridPoint v) { return largest(absolute(v)); }

  template <class Measure>
  std::uint32_t argmax(const Measure& measure) const {
    const auto lower = [&](GridPoint a, GridPoint b) { return measure(a) < measure(b); };
    return static_cast<std::uint32_t>(std::max_element(points_.begin(), points_.end(), lower) -
                                      points_.begin());
  }

  std::int64_t height(const Corners& face, GridPoint point) const {
    const GridPoint first = points_[face[0]];
    return dot(cross(points_[face[1]] - first, points_[face[2]] - first), point - first);
  }

  /// Replaces the faces that are visible from the point by a fan from it to their horizon.
  void add(std::uint32_t point) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> horizon;
    std::size_t kept = 0;
    for (const Corners face : faces_) {
      if (height(face, points_[point]) <= 0) {
        faces_[kept++] = face;
        continue;
      }
      for (int i = 0; i < 3; ++i)
        if (horizon.erase({face[(i + 1) % 3], face[i]}) == 0)
          horizon.emplace(face[i], face[(i + 1) % 3]);
    }
    faces_.resize(kept);
    for (const auto& [from, to] : horizon) faces_.push_back({from, to, point});
  }

  std::vector<GridPoint> points_;
  std::vector<Corners> faces_;
};

std::vector<Vec3d> prism_through(std::span<const Vec3d> points) {
  Box3d box;
  for (const Vec3d& point : points) box.add(point);
  const Vec3d up{0, 0, std::min(box.size()[0], box.size()[1]) / 2};
  std::vector<Vec3d> corners;
  for (const Vec3d& point : points) corners.insert(corners.end(), {point - up, point + up});
  return corners;
}

}  // namespace

ConvexHull convex_hull(std::span<const Vec3d> points, int dimensions) {
  ConvexHull hull;
  hull.vertices =
      dimensions == 2 ? prism_through(points) : std::vector(points.begin(), points.end());
  hull.faces = HullBuilder(hull.vertices).build();
  return hull;
}

}  // namespace volery
