#include "world/pose/orientation.hpp"

#include <cmath>

namespace volery {

void keep_orientations(Flock& flock) {
  for (const Column column : kOrientationColumns) flock.keep(column);
}

Quaternion rotation_of(const Basis& basis) {
  const auto& [x, y, z] = basis;
  // Each row is the quaternion times one of its parts. The largest is the most accurate.
  const std::array<Quaternion, 4> scaled{{
      {1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
      {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
      {x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
      {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]},
  }};
  std::size_t best = 0;
  for (std::size_t k = 1; k < 4; ++k)
    if (scaled[k][k] >= scaled[best][best]) best = k;
  const Quaternion& q = scaled[best];
  const float scale = 0.5F / std::sqrt(q[best]);
  return {q[0] * scale, q[1] * scale, q[2] * scale, q[3] * scale};
}

Quaternion look_rotation(Vec3f facing, Vec3f up) {
  Vec3f left = cross(up, facing);
  if (dot(left, left) < 1e-8F) left = cross(Vec3f{1, 0, 0}, facing);
  left = unit(left);
  return rotation_of({left, cross(facing, left), facing});
}

}  // namespace volery
