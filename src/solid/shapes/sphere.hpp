#pragma once

#include "solid/shapes/capsule.hpp"

namespace volery {

/// A sphere is a capsule of no length.
struct SphereShape : CapsuleShape {
  static constexpr Symmetry kSymmetry = Symmetry::kSpherical;

  static void pose(const Obstacle& obstacle, PosedShape& posed) {
    posed.size = {0, obstacle.radius, 0};
  }

  template <class Result>
  static Result part(const PosedShape& sphere, int /*index*/) {
    const Vec3d center = sphere.transform.at;
    return Result(Capsule({center, center}, sphere.size[1], sphere.inside));
  }
};

/// A point obstacle is not solid. The model makes it a goal that repels.
struct PointShape : SphereShape {
  static int parts(const PosedShape& /*point*/) { return 0; }
};

}  // namespace volery
