// Places on the Earth as meters.
#pragma once

#include "base/trig.hpp"
#include "base/vec3.hpp"

namespace volery {

/// A stereographic map about one place, with x east and y north. It keeps angles.
class LocalMap {
 public:
  LocalMap(double longitude, double latitude);

  /// Takes degrees, and leaves z as it is.
  Vec3d meters_of(Vec3d place) const;

  /// Beyond this distance from the middle, lengths are over 1% too long.
  static constexpr double kTrueWithin = 1.27e6;

 private:
  double longitude_;
  CosSin latitude_;
  double east_radius_, north_radius_;
};

}  // namespace volery
