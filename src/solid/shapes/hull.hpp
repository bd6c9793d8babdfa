#pragma once

#include "solid/shapes/mesh.hpp"

namespace volery {

/// The convex hull of some points, which is a mesh in all but the source of its triangles.
struct HullShape : MeshShape {
  /// The faces are closed and face outward. In 2D they are those of a prism through z = 0. Points
  /// that enclose nothing are an `Error`.
  static Triangles triangles(const Obstacle& obstacle, int dimensions);
};

}  // namespace volery
