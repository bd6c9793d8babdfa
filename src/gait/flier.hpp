#pragma once

#include "gait/pace.hpp"
#include "gait/support.hpp"

namespace volery {

/// Flies the boids of one state up from rest, down to the ground, and to their spots. None of that
/// changes a velocity faster than `speed.ease`.
class Flier {
 public:
  /// Takes the solids that stop them.
  Flier(const SolidSet& solids, const Role& role, double dt);

  void rise(Pace& pace) const;
  void glide(Pace& pace) const;
  void home(Pace& pace, Vec3d spot) const;

  /// Flies toward the end of a way, whatever its urges are.
  void seek(Pace& pace, Vec3d way) const;

  double braking_distance() const { return braking_; }

 private:
  double top_speed() const { return role_.speed.max > 0 ? role_.speed.max : role_.speed.flight; }
  double braking_speed(double distance) const;
  Support ground_under(Vec3d point, double lift) const;
  Vec3d seat_at(Vec3d spot) const;
  Vec3d approach(Vec3d from, Vec3d to_seat) const;
  Vec3d level_heading(const Pace& pace, Vec3d preferred) const;
  Vec3d short_of_walls(Vec3d from, Vec3d velocity) const;
  double touch_distance(Vec3d point) const;
  void fly(Pace& pace, Vec3d change) const;

  SolidSet solids_;
  const Role& role_;
  double dt_, ease_;
  double braking_;  ///< The distance in which it stops from top speed, at half of `ease_`.
  double steepest_;
};

}  // namespace volery
