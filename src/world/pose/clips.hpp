// Keeps a mixer for each boid of a species whose model has clips to blend or to fade between.
#pragma once

#include "world/state/world_state.hpp"

namespace volery {

/// Keeps or drops the mixers' columns. They are kept only once a host has read animation.
void keep_mixers(Flock& flock, const Species& species, bool has_animation);

/// Whether an edit has left a species' boids with the same clips to play.
bool has_same_clips(const Species& before, const Species& after);

/// Starts the clips of boids that have no earlier pose to fade from.
void reset_clips(const WorldState& world, const Species& species, Flock& flock, Range slots);

/// Follows the update of these boids' poses. A walker's phase then keeps step with its clips.
void update_clips(const WorldState& world, const Species& species, Flock& flock, Range slots);

}  // namespace volery
