#include "tracks/local_map.hpp"

#include <algorithm>
#include <cmath>

namespace volery {

// The radii are those of the WGS 84 ellipsoid's curvature there.
LocalMap::LocalMap(double longitude, double latitude)
    : longitude_(longitude), latitude_(cos_sin(latitude)) {
  constexpr double kEquator = 6378137, kEccentricity2 = 6.69437999014e-3;
  const double squeeze = 1 - kEccentricity2 * latitude_.sin * latitude_.sin;
  east_radius_ = kEquator / std::sqrt(squeeze);
  north_radius_ = east_radius_ * (1 - kEccentricity2) / squeeze;
}

Vec3d LocalMap::meters_of(Vec3d place) const {
  const CosSin east = cos_sin(place[0] - longitude_), north = cos_sin(place[1]);
  const double nearness = latitude_.sin * north.sin + latitude_.cos * north.cos * east.cos;
  const double scale = 2 / std::max(1 + nearness, 1e-6);
  return {
      east_radius_ * scale * north.cos * east.sin,
      north_radius_ * scale * (latitude_.cos * north.sin - latitude_.sin * north.cos * east.cos),
      place[2]};
}

}  // namespace volery
