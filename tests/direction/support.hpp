#pragma once

#include <numbers>
#include <set>

#include "fauna/support.hpp"

namespace volery {

class BothDimensions : public testing::TestWithParam<int> {
 protected:
  static int dimensions() { return GetParam(); }

  /// In 3D it lies at z = 50.
  static Vec3d point(double x, double y) { return {x, y, dimensions() == 3 ? 50.0 : 0.0}; }
  static Value value(Vec3d at) { return Value::List(at.at.begin(), at.at.begin() + dimensions()); }
};

inline double distance_to_nearest(Vec3d point, const std::vector<Vec3d>& others) {
  double nearest = INFINITY;
  for (const Vec3d& other : others) nearest = std::min(nearest, length(other - point));
  return nearest;
}

inline std::vector<Vec3d> positions_of(const World& world) {
  std::vector<Vec3d> positions;
  for (const Boid& boid : world.boids()) positions.push_back(vec(boid.position));
  return positions;
}

/// The share of `points` that have one of `others` within a distance.
inline double share_within(double reach, const std::vector<Vec3d>& points,
                           const std::vector<Vec3d>& others) {
  const auto is_near = [&](Vec3d point) { return distance_to_nearest(point, others) <= reach; };
  return static_cast<double>(std::count_if(points.begin(), points.end(), is_near)) /
         static_cast<double>(points.size());
}

inline std::string refusal_of(const std::string& toml) {
  return error_of([&] { const World world(Scene::from_text(toml)); });
}

}  // namespace volery
