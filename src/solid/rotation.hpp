#pragma once

#include <array>

#include "base/vec3.hpp"

namespace volery {

/// A unit quaternion.
struct Quatd {
  Vec3d sine;  ///< The axis, times the sine of half the angle.
  double cosine = 1;

  /// Returns the rotation about the vector, by its length in degrees.
  static Quatd about(Vec3d degrees);

  /// Returns the rotation by Euler angles in degrees: about x, then y, then z.
  static Quatd of_angles(Vec3d degrees);

  /// Returns the shortest rotation from one unit vector to another. For two in the x-y plane it is
  /// about z.
  static Quatd between(Vec3d from, Vec3d to);

  /// Interpolates linearly along the shorter arc, and normalizes.
  Quatd nlerp(const Quatd& to, double fraction) const;

  /// Returns the angular velocity that reaches `to` in unit time along the shorter arc. Its length
  /// in radians is close to the angle, and at least the peak angular speed of `nlerp`.
  Vec3d angular_velocity_to(const Quatd& to) const;

  /// The product applies `other` first.
  Quatd operator*(const Quatd& other) const;
  Quatd inverse() const { return {-sine, cosine}; }
  bool operator==(const Quatd&) const = default;
};

/// A rotation matrix. Rotations by right angles are exact.
class Rotation {
 public:
  explicit Rotation(const Quatd& quaternion);

  Vec3d operator()(Vec3d v) const { return axes_[0] * v[0] + axes_[1] * v[1] + axes_[2] * v[2]; }
  Vec3d unrotate(Vec3d v) const { return {dot(axes_[0], v), dot(axes_[1], v), dot(axes_[2], v)}; }
  Vec3d axis(int k) const { return axes_[k]; }

  /// Returns a matrix that first mirrors each axis on which `signs` is negative, and then rotates.
  Rotation mirrored(Vec3d signs) const;

 private:
  std::array<Vec3d, 3> axes_;
};

}  // namespace volery
