// Plays each boid's clips on two tracks, and cross-fades between them. A track takes a new clip
// only while its weight is 0, so the pose never jumps, however quickly the states change.
//
// kClipMix holds the progress of the two tracks and the second one's weight, and kClipChange what
// the last step added to those. kClipCue has the tracks' clips in its two lowest bytes. Its other
// bits and kClipEntered tell which playlist the boid had, and how far that one's `once` has come.
#pragma once

#include <span>

#include "scene/species.hpp"
#include "space/flock.hpp"

namespace volery {

/// One species that keeps the mixers' columns and its animation.
struct MixerJob {
  Flock& flock;
  std::span<const Role> roles;
  float dt;  ///< Seconds.
  std::uint64_t look_key;
  std::uint32_t step;  ///< The low bits of the world's.
  /// Whether to start the clips without a fade, instead of taking a step.
  bool starts;
};

/// The range may begin and end at any slot.
void run_mixers(SimdTarget target, const MixerJob& job, Range slots);

}  // namespace volery
