// The transforms of a model's nodes, which may scale, shear and mirror.
#pragma once

#include <array>

#include "base/vec3.hpp"

namespace volery {

struct Affine {
  std::array<Vec3d, 3> axes{Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}};
  Vec3d origin;

  Vec3d vector(Vec3d v) const { return axes[0] * v[0] + axes[1] * v[1] + axes[2] * v[2]; }
  Vec3d point(Vec3d p) const { return vector(p) + origin; }
  bool mirrors() const { return dot(axes[0], cross(axes[1], axes[2])) < 0; }

  /// Transforms a normal by the inverse transpose, up to a positive factor.
  Vec3d normal(Vec3d n) const {
    const Vec3d turned = cross(axes[1], axes[2]) * n[0] + cross(axes[2], axes[0]) * n[1] +
                         cross(axes[0], axes[1]) * n[2];
    return mirrors() ? -turned : turned;
  }

  friend Affine operator*(const Affine& a, const Affine& b) {
    return {{a.vector(b.axes[0]), a.vector(b.axes[1]), a.vector(b.axes[2])}, a.point(b.origin)};
  }
};

}  // namespace volery
