#include "volume.hpp"

#include <algorithm>
#include <limits>

namespace volery::godot {

Volume::Volume(std::span<const Vector> corners, Vector sweep) : sweep_(to_glm(sweep)) {
  for (std::size_t i = 0; i < kCorners; ++i) corners_[i] = to_glm(corners[i]);
  if (sweep_ != glm::dvec3(0)) sweep_ = glm::normalize(sweep_);
  find_faces();
}

void Volume::widen() {
  constexpr double kWider = 1.35, kDeeper = 1.25;
  for (std::size_t first = 0; first < kCorners; first += 4) {
    const glm::dvec3 center = (corners_[first] + corners_[first + 3]) / 2.0;
    for (std::size_t i = first; i < first + 4; ++i)
      corners_[i] = glm::mix(center, corners_[i], kWider);
  }
  for (std::size_t i = 0; i < 4; ++i)
    corners_[i + 4] = glm::mix(corners_[i], corners_[i + 4], kDeeper);
  find_faces();
}

/// A plane that is put against the corners never cuts the volume, so rounding in a normal can only
/// let more boids through. The near face is too small to give good directions.
void Volume::find_faces() {
  normals_.clear();
  offsets_.clear();
  const auto add = [&](const glm::dvec3& direction) {
    const double size = glm::length(direction);
    if (!(size > 0)) return;
    const double offset = lowest_along(direction / size);
    if (!std::isfinite(offset)) return;
    normals_.push_back(direction / size);
    offsets_.push_back(offset);
  };
  const glm::dvec3 center = (corners_[0] + corners_[3] + corners_[4] + corners_[7]) / 4.0;
  const auto add_face = [&](std::size_t corner, const glm::dvec3& a, const glm::dvec3& b) {
    const glm::dvec3 normal = glm::cross(a, b);
    add(glm::dot(normal, center - corners_[corner]) < 0 ? -normal : normal);
  };
  const glm::dvec3 across = corners_[5] - corners_[4], up = corners_[6] - corners_[4];
  const auto ray = [&](std::size_t corner) { return corners_[corner + 4] - corners_[corner]; };
  add_face(0, ray(0), up);
  add_face(1, ray(1), up);
  add_face(0, ray(0), across);
  add_face(2, ray(2), across);
  add_face(0, across, up);
  add_face(4, across, up);
  // The sweep adds a face along each edge of the outline that the light sees.
  for (const glm::dvec3& edge : {ray(0), ray(1), ray(2), ray(3), across, up}) {
    add(glm::cross(edge, sweep_));
    add(glm::cross(sweep_, edge));
  }
}

double Volume::lowest_along(const glm::dvec3& direction) const {
  constexpr double kRounding = 1e-9;
  if (glm::dot(direction, sweep_) < -kRounding) return -std::numeric_limits<double>::infinity();
  double lowest = glm::dot(direction, corners_[0]);
  for (const glm::dvec3& corner : corners_) lowest = std::min(lowest, glm::dot(direction, corner));
  return lowest;
}

bool Volume::touches(const BoundingBox& box, double margin) const {
  for (std::size_t i = 0; i < normals_.size(); ++i)
    if (highest_along(box, normals_[i]) + margin < offsets_[i]) return false;
  return true;
}

double highest_along(const BoundingBox& box, const glm::dvec3& direction) {
  const glm::dvec3 most = glm::max(to_glm(box.low) * direction, to_glm(box.high) * direction);
  return most.x + most.y + most.z;
}

}  // namespace volery::godot
