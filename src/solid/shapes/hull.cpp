#include "solid/shapes/hull.hpp"

#include "base/convex_hull.hpp"
#include "base/text.hpp"

namespace volery {

Triangles HullShape::triangles(const Obstacle& obstacle, int dimensions) {
  auto [vertices, faces] = convex_hull(obstacle.points, dimensions);
  Triangles hull;
  hull.vertices = std::move(vertices);
  hull.corners = std::move(faces);
  if (hull.corners.empty())
    fail("{}.points lie {}, and so enclose nothing", obstacle.name,
         dimensions == 2 ? "on one line" : "in one plane");
  return transformed(std::move(hull), obstacle);
}

}  // namespace volery
