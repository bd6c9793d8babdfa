#pragma once

#include "gait/approach.hpp"
#include "gait/boid_step.hpp"
#include "ground/ground.hpp"
#include "scene/species.hpp"

namespace volery {

/// Controls takeoff, landing and the flight to a perch, for the boids of one state. It never
/// accelerates a boid by more than `speed.ease`.
class Flier {
 public:
  /// `solids` are those that collide with these boids.
  Flier(const SolidSet& solids, const Role& role, double dt);

  void take_off(BoidStep& boid) const;
  void glide(BoidStep& boid) const;

  /// Moves a boid along with the spot that it flies to. `target` is where it will rest.
  void follow_spot(BoidStep& boid, Vec3d target, Vec3d spot_shift) const;

  /// Flies to the target, and drops the waypoints that it no longer needs. It returns false if it
  /// has lost its way.
  bool fly_to_spot(BoidStep& boid, Vec3d target, Waypoints& waypoints) const;

  /// Flies toward the point at `offset` from the boid, ignoring its steering.
  void seek(BoidStep& boid, Vec3d offset) const;

  double braking_distance() const { return braking_distance_; }

 private:
  double top_speed() const { return role_.speed.max > 0 ? role_.speed.max : role_.speed.flight; }
  double braking_speed(double distance) const;
  Support ground_under(Vec3d point, double lift) const;
  Vec3d approach_direction(Vec3d from, Vec3d target) const;
  Vec3d level_heading(const BoidStep& boid, Vec3d preferred) const;
  Vec3d brake_for_walls(Vec3d from, Vec3d velocity) const;
  double touch_distance(Vec3d point) const;
  void fly(BoidStep& boid, Vec3d change) const;

  SolidSet solids_;
  const Role& role_;
  double dt_, max_acceleration_;
  /// The distance in which it stops from top speed, at half of the maximum acceleration.
  double braking_distance_;
  double max_grade_;
};

}  // namespace volery
