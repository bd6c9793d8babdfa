#pragma once

#include "solid/posed_shape.hpp"

namespace volery {

/// A shape's motion from one pose to another. Time runs from 0 to 1, so a speed is a distance per
/// whole sweep.
class ShapeSweep {
 public:
  /// A shape that `spins` by itself takes its riders along, even where its symmetry hides that.
  ShapeSweep(const PosedShape& from, const PosedShape& to, bool spins);

  /// Where a point that is attached to the shape ends up.
  Vec3d attached(Vec3d point) const;

  PosedShape at(double moment) const;

  /// An upper bound on how fast the distance from a point to the surface changes.
  double pace_at(Vec3d point) const;

  /// An upper bound on `pace_at` for all points near the surface.
  double max_speed() const;

 private:
  PosedShape from_, to_;
  Quatd turn_;
  double linear_speed_, angular_speed_;
};

}  // namespace volery
