#pragma once

#include <optional>
#include <span>
#include <vector>

#include "world/state/world_state.hpp"

namespace volery {

/// A free point for each species and state that has boids. It proves that the solids leave room,
/// and takes a boid for which depenetration finds no nearer one.
class FallbackPositions {
 public:
  void clear() { points_.clear(); }

  /// Gives one to each role that lacks it. The boids must be outside the solids for that.
  void fill(WorldState& world);

  /// Moves the points that some new shapes would cover to the nearest place on their surfaces. It
  /// returns false and changes nothing if such a place isn't free.
  bool step_out_of(std::span<const PosedShape> shapes, WorldState& world);

  /// The same points, moved out of the solids of another model. A role that would have no room is
  /// an `Error`.
  FallbackPositions moved_into(const Model& before, const Model& after, const Solids& solids) const;

  std::optional<Vec3f> of(const Role& role) const {
    return role.index < points_.size() ? points_[role.index] : std::nullopt;
  }

 private:
  std::vector<std::optional<Vec3f>> points_;  ///< By role.
};

}  // namespace volery
