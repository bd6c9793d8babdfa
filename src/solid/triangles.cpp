#include "solid/triangles.hpp"

#include "solid/shapes/dispatch.hpp"

namespace volery {

void Triangles::add_quadrangle(const std::array<Vec3d, 4>& points) {
  const auto first = static_cast<std::uint32_t>(vertices.size());
  vertices.insert(vertices.end(), points.begin(), points.end());
  corners.push_back({first, first + 1, first + 2});
  corners.push_back({first, first + 2, first + 3});
}

Triangles triangles_of(const Obstacle& obstacle, int dimensions) {
  return visit_shape(obstacle.shape, [&](auto kind) {
    if constexpr (decltype(kind)::kBaked) {
      return kind.triangles(obstacle, dimensions);
    } else {
      return Triangles{};
    }
  });
}

}  // namespace volery
