// Indexed triangles, for collisions and for drawing.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "scene/obstacle.hpp"
#include "solid/geometry.hpp"

namespace volery {

struct Triangles {
  std::vector<Vec3d> vertices;
  std::vector<std::array<std::uint32_t, 3>> corners;

  std::size_t size() const { return corners.size(); }
  Triangle operator[](std::size_t i) const {
    return {{vertices[corners[i][0]], vertices[corners[i][1]], vertices[corners[i][2]]}};
  }

  /// Adds two triangles, on vertices of their own, over four points that go around a quadrangle.
  void add_quadrangle(const std::array<Vec3d, 4>& points);
};

/// The triangles of a mesh, hull or terrain in world space, before a 2D world slices them. Other
/// shapes have none.
Triangles triangles_of(const Obstacle& obstacle, int dimensions);

}  // namespace volery
