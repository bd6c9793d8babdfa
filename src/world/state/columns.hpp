// Which columns a species needs for each of its boids.
#pragma once

#include "scene/species.hpp"
#include "space/flock.hpp"

namespace volery {

/// Whether the boids have to come back from a GPU before a flock's species becomes this one. They
/// do if only the CPU runs it, or if it adds or drops a column that a GPU writes.
inline bool needs_download(const Species& species, const Flock& flock) {
  return !species.states.empty() || species.lands() || species.has_lod() || species.mixes_clips() ||
         species.remembers() != flock.keeps(kSeenCount) ||
         species.has_inertia() != flock.keeps(kTurnRate) ||
         species.has_own_heading() != flock.keeps(kOwnHeading);
}

/// Keeps the columns that its states, triggers, gaits and level of detail need, and drops those
/// that they don't.
void keep_behavior_columns(Flock& flock, const Species& species);

}  // namespace volery
