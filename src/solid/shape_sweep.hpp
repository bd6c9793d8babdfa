#pragma once

#include "solid/posed_shape.hpp"

namespace volery {

/// A form's way to another, from moment 0 to 1.
class ShapeSweep {
 public:
  ShapeSweep(const PosedShape& from, const PosedShape& to);

  PosedShape at(double moment) const;

  /// The most by which the distance from a point to the surface can change in a whole passage.
  double pace_at(Vec3d point) const;

  /// The same for any point near the surface.
  double top_pace() const;

 private:
  PosedShape from_, to_;
  double sliding_, turning_;
};

}  // namespace volery
