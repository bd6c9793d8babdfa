// Decides, before each step, which stream and which spot of a formation each boid follows.
#pragma once

#include <vector>

#include "world/state/world_state.hpp"

namespace volery {

/// Follows the leaders, and gives each boid that lacks one a stream and a spot.
void cast_boids(WorldState& world);

// Its two parts. Each changes only boids whose tags are out of date.
void join_streams(WorldState& world);
void deal_spots(WorldState& world);

/// Casts the boids for as long as it lives, so that a read can show what the next step will do. The
/// boids must not be sorted meanwhile.
class CastingPreview {
 public:
  explicit CastingPreview(WorldState& world);
  CastingPreview(const CastingPreview&) = delete;
  CastingPreview& operator=(const CastingPreview&) = delete;
  ~CastingPreview();

 private:
  WorldState& world_;
  Formations formations_;
  std::vector<std::optional<Flock>> flocks_;  ///< Those that casting may change.
};

}  // namespace volery
