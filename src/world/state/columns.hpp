// Which columns a species needs for each of its boids.
#pragma once

#include "scene/species.hpp"
#include "space/flock.hpp"

namespace volery {

/// Whether it has states, a gait, a level of detail or clips to mix, which only the CPU runs.
inline bool has_behavior_columns(const Species& species) {
  return !species.states.empty() || species.lands() || species.has_lod() || species.mixes_clips();
}

/// Keeps the columns that its states, triggers, gaits and level of detail need, and drops those
/// that they don't.
void keep_behavior_columns(Flock& flock, const Species& species);

}  // namespace volery
