// The way of a boid into a tank that its new state has, and some of its species' states lack.
#pragma once

#include "solid/solid_set.hpp"

namespace volery {

class TankEntry {
 public:
  /// Takes all solids that stop the state.
  TankEntry(const SolidSet& solids, std::size_t species, double body_radius)
      : solids_(solids), species_(species), radius_(body_radius) {}

  /// From a point to one that is well inside the tanks, by at most `max_depth`.
  Vec3d way_in(Vec3d from, double max_depth) const;

  /// Whether a step ends with the whole body inside, or with as much of it as will fit.
  bool is_complete(Vec3d from, Vec3d to) const;

 private:
  /// To the nearest of those tanks' walls that are within the body.
  Gap gap_at(Vec3d point) const;

  SolidSet solids_;
  std::size_t species_;
  double radius_;
};

}  // namespace volery
