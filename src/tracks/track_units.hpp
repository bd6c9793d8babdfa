// Dates as seconds, and places on the Earth as meters.
#pragma once

#include <optional>
#include <string_view>

#include "base/trig.hpp"
#include "base/vec3.hpp"

namespace volery {

/// The seconds since 1970 of an ISO 8601 date and time, such as "2020-05-01 06:00:10.5" or
/// "2020-05-01T08:00:10+02:00". One without a zone is in UTC.
std::optional<double> seconds_of_date(std::string_view text);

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
