#pragma once

#include <array>

#include "base/vec3.hpp"

namespace volery {

/// A unit quaternion.
struct Quatd {
  Vec3d sine;  ///< The axis, times the sine of half the angle.
  double cosine = 1;

  /// About the vector, by its length in degrees.
  static Quatd about(Vec3d degrees);

  /// About x, then y, then z, in degrees.
  static Quatd of_angles(Vec3d degrees);

  /// The least turn from one unit vector to another. Two in the x-y plane give one about z.
  static Quatd between(Vec3d from, Vec3d to);

  /// Part of the short way to `to`, at a nearly even pace.
  Quatd toward(const Quatd& to, double part) const;

  /// Along the axis of the short way to `to`. Its length in radians is near the angle, and no less
  /// than the highest pace of `toward`.
  Vec3d pace_toward(const Quatd& to) const;

  /// This turn after the other.
  Quatd operator*(const Quatd& other) const;
  Quatd undone() const { return {-sine, cosine}; }
  bool operator==(const Quatd&) const = default;
};

/// A turn as a matrix. Right angles are exact.
class Rotation {
 public:
  explicit Rotation(const Quatd& turn);

  Vec3d operator()(Vec3d v) const { return axes_[0] * v[0] + axes_[1] * v[1] + axes_[2] * v[2]; }
  Vec3d undo(Vec3d v) const { return {dot(axes_[0], v), dot(axes_[1], v), dot(axes_[2], v)}; }
  Vec3d axis(int k) const { return axes_[k]; }

  /// First mirrors along each axis on which `signs` is negative.
  Rotation mirrored(Vec3d signs) const;

 private:
  std::array<Vec3d, 3> axes_;
};

}  // namespace volery
