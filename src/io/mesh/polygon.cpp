#include "io/mesh/polygon.hpp"

#include <algorithm>
#include <vector>

namespace volery {
namespace {

/// A polygon whose corners are cut off one by one ("ear clipping").
class Ring {
 public:
  Ring(const Mesh& mesh, std::span<const std::uint32_t> corners) {
    for (const std::uint32_t corner : corners)
      corners_.push_back({corner, Vec3d(mesh.vertices[corner])});
    const Vec3d first = corners_[0].point;
    for (std::size_t i = 0; i < size(); ++i)
      normal_ += cross(corners_[i].point - first, after(i).point - first);
  }

  std::size_t size() const { return corners_.size(); }

  /// Whether the corner is convex, and its triangle holds no other corner.
  bool is_ear(std::size_t i) const {
    const Vec3d a = before(i).point;
    const Vec3d b = corners_[i].point;
    const Vec3d c = after(i).point;
    if (a == b || b == c) return true;
    return turn(a, b, c) > 0 &&
           std::none_of(corners_.begin(), corners_.end(), [&](const Corner& other) {
             const Vec3d p = other.point;
             return turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && p != a &&
                    p != b && p != c;
           });
  }

  std::array<std::uint32_t, 3> cut_off(std::size_t i) {
    const std::array triangle{before(i).vertex, corners_[i].vertex, after(i).vertex};
    corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>(i));
    return triangle;
  }

 private:
  struct Corner {
    std::uint32_t vertex;
    Vec3d point;
  };

  const Corner& before(std::size_t i) const { return corners_[(i + size() - 1) % size()]; }
  const Corner& after(std::size_t i) const { return corners_[(i + 1) % size()]; }
  double turn(Vec3d a, Vec3d b, Vec3d c) const { return dot(cross(b - a, c - a), normal_); }

  std::vector<Corner> corners_;
  Vec3d normal_;
};

}  // namespace

void add_polygon(Mesh& mesh, std::span<const std::uint32_t> corners) {
  if (corners.size() == 3) {
    mesh.triangles.push_back({corners[0], corners[1], corners[2]});
    return;
  }
  Ring ring(mesh, corners);
  bool has_ears = true;
  for (std::size_t at = 1; ring.size() >= 3; at %= ring.size()) {
    for (std::size_t tried = 0; has_ears && !ring.is_ear(at); at = (at + 1) % ring.size())
      has_ears = ++tried < ring.size();
    mesh.triangles.push_back(ring.cut_off(at));
  }
}

}  // namespace volery
