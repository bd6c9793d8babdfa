#pragma once

#include <span>

#include "world/edit/fallback_positions.hpp"

namespace volery {

struct Depenetration {
  /// Whether any boid may be misplaced. Else only those near a changed solid are looked at.
  bool tests_all = false;
  /// The sorted ids of perched boids that have already moved with their perch.
  std::span<const Id> riders;
  const FallbackPositions& fallback;
};

/// Pushes the boids ahead of the solids that have changed, and out of any that they are inside.
void depenetrate(WorldState& world, const Depenetration& how);

}  // namespace volery
