// How boids with states or gaits face, lean and gesture. Like all of their orientation, this is for
// drawing alone.
#pragma once

#include "gait/perches.hpp"
#include "solid/solid_set.hpp"
#include "space/flock.hpp"

namespace volery {

/// As `update_orientations`, for any species.
void update_postures(Flock& flock, Range slots, const Model& model, const Species& species,
                     const SolidSet& solids, const Perches& perches);

/// Leans a walker whose orientation has just been reset with the ground.
void lean_at_once(Flock& flock, std::uint32_t slot, const SolidSet& solids);

}  // namespace volery
