#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/vec3.hpp"

namespace volery {

struct ConvexHull {
  std::vector<Vec3d> vertices;  ///< Those inside the hull are among them.
  /// They face outward. There are none if the points enclose nothing.
  std::vector<std::array<std::uint32_t, 3>> faces;
};

/// Takes at least one point. In 2D the hull is a prism through z = 0, whose ends are no nearer to
/// any of the points than its sides.
ConvexHull convex_hull(std::span<const Vec3d> points, int dimensions);

}  // namespace volery
