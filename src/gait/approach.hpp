// How a bird gets to its spot on a perch.
#pragma once

#include <array>
#include <optional>

#include "base/random.hpp"
#include "gait/perches.hpp"
#include "space/flock.hpp"

namespace volery {

/// The bends of a flight to a spot, as offsets from where the boid will rest. The last one comes
/// first.
struct Waypoints {
  static constexpr std::array kColumns{kWaypoint1, kWaypoint2, kWaypoint3};

  static Waypoints read(const Flock& flock, std::uint32_t slot);
  /// It may add columns to the flock.
  void write(Flock& flock, std::uint32_t slot) const;

  std::array<Vec3d, kColumns.size()> offsets;
  std::uint32_t count = 0;
};

/// Returns the center of a body that sits at a spot: the spot itself, or a point on top of the
/// solid that overlaps it. Returns nothing if the spot is buried deeper than a beam would bury it.
std::optional<Vec3d> rest_position_at(const SolidSet& solids, const Behavior& role,
                                      const Perches& perches, std::uint32_t spot);

inline bool has_line_of_sight(const SolidSet& solids, Vec3d from, Vec3d to) {
  return !solids.first_contact({from, to - from, solids.skin(from) / 1024});
}

/// Looks for a way around the solids with a few bends. It grows a small random tree from each end,
/// so another try may find what this one misses. The offsets are from `to`.
std::optional<Waypoints> plan_approach(const SolidSet& solids, double body_radius, Vec3d from,
                                       Vec3d to, RandomStream draws);

}  // namespace volery
