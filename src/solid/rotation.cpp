#include "solid/rotation.hpp"

#include "base/trig.hpp"
#include "solid/geometry.hpp"

namespace volery {
namespace {

Quatd normalized(Vec3d sine, double cosine) {
  const double size = std::sqrt(dot(sine, sine) + cosine * cosine);
  return {sine / size, cosine / size};
}

/// A rotation has two opposite quaternions. Returns the one nearer to `other`.
Quatd in_hemisphere_of(const Quatd& quaternion, const Quatd& other) {
  const bool opposite = dot(quaternion.sine, other.sine) + quaternion.cosine * other.cosine < 0;
  return opposite ? Quatd{-quaternion.sine, -quaternion.cosine} : quaternion;
}

}  // namespace

Quatd Quatd::about(Vec3d degrees) {
  const auto [cos, sin] = cos_sin(length(degrees) / 2);
  return {unit(degrees) * sin, cos};
}

Quatd Quatd::of_angles(Vec3d degrees) {
  if (degrees == Vec3d{}) return {};
  return about({0, 0, degrees[2]}) * about({0, degrees[1], 0}) * about({degrees[0], 0, 0});
}

Quatd Quatd::between(Vec3d from, Vec3d to) {
  if (dot(from, to) >= 0) return normalized(cross(from, to), 1 + dot(from, to));
  // Near 180 degrees the formula above loses precision, so a half turn is applied first.
  const Vec3d normal = cross(from, to);
  const Vec3d axis =
      length(normal) > 1e-9 ? unit(across(normal, from)) : cross(from, perpendicular_to(from));
  return between(-from, to) * Quatd{unit(axis), 0};
}

Quatd Quatd::nlerp(const Quatd& to, double fraction) const {
  if (to == *this) return to;
  const Quatd end = in_hemisphere_of(to, *this);
  return normalized(sine + (end.sine - sine) * fraction, cosine + (end.cosine - cosine) * fraction);
}

// The peak angular speed of `nlerp` is 4 tan(angle / 4).
Vec3d Quatd::angular_velocity_to(const Quatd& to) const {
  if (to == *this) return {};
  const Quatd change = in_hemisphere_of(to * inverse(), {});
  return change.sine * (4 / (1 + change.cosine));
}

Quatd Quatd::operator*(const Quatd& other) const {
  if (*this == Quatd{}) return other;
  return normalized(sine * other.cosine + other.sine * cosine + cross(sine, other.sine),
                    cosine * other.cosine - dot(sine, other.sine));
}

Rotation::Rotation(const Quatd& quaternion) {
  constexpr double kRounding = 1e-15;
  for (int k = 0; k < 3; ++k) {
    Vec3d& axis = axes_[k];
    axis[k] = 1;
    if (quaternion == Quatd{}) continue;
    const Vec3d twice = cross(quaternion.sine, axis) * 2;
    axis += twice * quaternion.cosine + cross(quaternion.sine, twice);
    for (double& x : axis.at)
      if (const double whole = std::floor(x + 0.5); std::abs(x - whole) < kRounding) x = whole;
  }
}

Rotation Rotation::mirrored(Vec3d signs) const {
  Rotation result = *this;
  for (int k = 0; k < 3; ++k)
    if (signs[k] < 0) result.axes_[k] = -axes_[k];
  return result;
}

}  // namespace volery
