#pragma once

#include <span>
#include <vector>

#include "world/edit/fallback_positions.hpp"

namespace volery {

/// A boid as it was before it was pushed.
struct PushedBoid {
  Id id;
  Vec3f position, last_position;
  std::uint32_t footing;
};

struct Depenetration {
  /// Whether any boid may be misplaced. Else only those near a changed solid are looked at.
  bool tests_all = false;
  /// The sorted ids of perched boids that have already moved with their perch.
  std::span<const Id> riders;
  const FallbackPositions& fallback;
  std::vector<PushedBoid>* log = nullptr;  ///< If given, it gets every boid that is moved.
};

/// Pushes the boids ahead of the solids that have changed, and out of any that they are inside.
void depenetrate(WorldState& world, const Depenetration& how);

/// Puts the boids of a log back.
void undo_pushes(WorldState& world, std::span<const PushedBoid> log);

}  // namespace volery
