// Guides a boid that has changed state into a tank that confines the new state, but not all states
// of its species.
#pragma once

#include "solid/solid_set.hpp"

namespace volery {

class TankEntry {
 public:
  /// `solids` are all those that collide with the boid's state.
  TankEntry(const SolidSet& solids, std::size_t species, double body_radius)
      : solids_(solids), species_(species), radius_(body_radius) {}

  /// Returns the offset from a point to a target inside the tanks, at most `max_depth` past their
  /// wall.
  Vec3d offset_to_interior(Vec3d from, double max_depth) const;

  /// Whether a step ends with the whole body inside, or with as much of it as will fit.
  bool is_complete(Vec3d from, Vec3d to) const;

 private:
  /// Returns the gap to the nearest wall of the state's tanks, limited to the body's radius.
  Gap gap_at(Vec3d point) const;

  SolidSet solids_;
  std::size_t species_;
  double radius_;
};

}  // namespace volery
