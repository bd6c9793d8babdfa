#pragma once

#include "route/route_grid.hpp"
#include "solid/solid_set.hpp"

namespace volery {

/// A route as the kernels read it.
struct RouteView {
  struct Advice {
    enum Kind : std::uint8_t { kUnknown, kCutOff, kStraight, kDetour };

    Kind kind = kUnknown;
    Vec3f direction{};
    float length = 0;
  };

  /// Looks up the direction at a point, from the surrounding cell that has the shortest path and
  /// whose center is visible from the point.
  Advice advice_at(Vec3d point, const SolidSet& solids) const;

  double room_unit() const { return grid.side / Signpost::kRoomsPerSide; }

  RouteGrid grid;
  double radius = 0;                         ///< The radius of the body that the route is for.
  const std::uint32_t* signposts = nullptr;  ///< By cell.
  /// By cell, the length of the path to the goal, if the cell was reached.
  const float* lengths = nullptr;
};

}  // namespace volery
