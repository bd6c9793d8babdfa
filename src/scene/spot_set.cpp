#include "scene/spot_set.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/random.hpp"

namespace volery {
namespace {

/// One coordinate of Halton's sequence, which is above 0 and below 1.
template <std::uint32_t kBase>
double radical_inverse(std::uint32_t index) {
  std::uint64_t reversed = 0, scale = 1;
  for (std::uint64_t rest = std::uint64_t{index} + 1; rest > 0; rest /= kBase, scale *= kBase)
    reversed = reversed * kBase + rest % kBase;
  return static_cast<double>(reversed) / static_cast<double>(scale);
}

std::uint64_t hash_with(std::uint64_t hash, Vec3f point) {
  for (const float x : point.at) hash = mix(hash + std::bit_cast<std::uint32_t>(x + 0.F));
  return hash;
}

}  // namespace

SpotSet::SpotSet(std::vector<Vec3f> points) : points_(std::move(points)) {
  stride_ = static_cast<std::uint64_t>(static_cast<double>(points_.size()) / std::numbers::phi);
  while (std::gcd(stride_, std::uint64_t{points_.size()}) != 1) ++stride_;
  for (const Vec3f point : points_) hash_ = hash_with(hash_, point);
}

SpotSet::SpotSet(std::shared_ptr<const Mesh> mesh, int dimensions)
    : mesh_(std::move(mesh)), dimensions_(dimensions) {
  double sum = 0;
  for (std::size_t i = 0; i < mesh_->triangles.size(); ++i) {
    const auto [a, b, c] = triangle(i);
    areas_.push_back(sum += length(cross(b - a, c - a)));
    for (const Vec3d& corner : {a, b, c}) hash_ = hash_with(hash_, Vec3f(corner));
  }
}

std::array<Vec3d, 3> SpotSet::triangle(std::size_t index) const {
  std::array<Vec3d, 3> corners;
  for (int i = 0; i < 3; ++i) {
    corners[i] = Vec3d(mesh_->vertices[mesh_->triangles[index][i]]);
    if (dimensions_ == 2) corners[i][2] = 0;
  }
  return corners;
}

std::uint32_t SpotSet::capacity() const {
  if (!mesh_) return static_cast<std::uint32_t>(points_.size());
  return areas_.back() > 0 ? UINT32_MAX : 0;
}

Vec3f SpotSet::spot(std::uint32_t index) const {
  if (!mesh_) return points_[index * stride_ % points_.size()];
  const double area = radical_inverse<2>(index) * areas_.back();
  const auto found = std::upper_bound(areas_.begin(), areas_.end() - 1, area);
  const double before = found == areas_.begin() ? 0 : found[-1];
  const auto [a, b, c] = triangle(found - areas_.begin());
  const Vec3d on_far_side = b + (c - b) * radical_inverse<3>(index);
  return Vec3f(a + (on_far_side - a) * std::sqrt((area - before) / (*found - before)));
}

}  // namespace volery
