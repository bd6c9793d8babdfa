// Keeps a `ClipMixer` for each boid of a species that mixes the clips of a model.
//
// kClipMix holds the progress of the two tracks and the second one's weight, and kClipChange what
// the last step added to those. kClipCue has the tracks' clips in its two lowest bytes. Its other
// bits and kClipEntered tell which playlist the boid had, and how far that one's `once` has come.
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
