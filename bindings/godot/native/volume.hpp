// Convex volumes for culling, in the scene's axes.
#pragma once

#include <array>
#include <glm/glm.hpp>
#include <span>
#include <vector>

#include "volery/buffers.hpp"

namespace volery::godot {

/// A camera's frustum or a box, which may be swept without end toward a distant light.
class Volume {
 public:
  static constexpr std::size_t kCorners = 8;

  /// In a corner's index, bit 0 is the side, bit 1 is the height and bit 2 is the far face.
  /// `sweep` is zero, or points toward the light.
  Volume(std::span<const Vector> corners, Vector sweep);

  /// Makes room for a camera to turn by about 7 degrees.
  void widen();

  /// The unit normals of its faces, which point inward.
  std::span<const glm::dvec3> normals() const { return normals_; }

  /// The least dot product of a direction with any of its points, which may be minus infinity.
  double lowest_along(const glm::dvec3& direction) const;

  /// Whether a box comes within `margin` of the inner side of every face.
  bool touches(const BoundingBox& box, double margin) const;

 private:
  void find_faces();

  std::array<glm::dvec3, kCorners> corners_{};
  glm::dvec3 sweep_;
  std::vector<glm::dvec3> normals_;
  std::vector<double> offsets_;  ///< `lowest_along` each normal.
};

inline glm::dvec3 to_glm(Vector v) { return {v[0], v[1], v[2]}; }

/// The greatest dot product of a direction with any point of a box.
double highest_along(const BoundingBox& box, const glm::dvec3& direction);

}  // namespace volery::godot
