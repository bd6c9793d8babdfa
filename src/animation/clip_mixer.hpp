// Plays one boid's clips on two tracks, and cross-fades between them. A track takes a new clip only
// while its weight is 0, so the pose never jumps, however quickly the states change.
#pragma once

#include <array>

#include "animation/playlist.hpp"

namespace volery {

/// A clip that plays once stops here. With any clip's index added, it still isn't a whole number.
inline constexpr float kClipEnd = 0.9999F;

/// What a boid has done in one step.
struct MixerInput {
  float dt;      ///< Seconds.
  float drive;   ///< Its speed on foot, or its effort in the air.
  float phase;   ///< Before the step, with the boid's own offset.
  float cycles;  ///< By which the phase advanced. On foot, the mixer has the last word on this.
  float own;     ///< From 0 to 1. It is where the boid starts a loop that keeps its own time.
};

struct ClipTrack {
  std::uint8_t clip = 0;
  bool plays_once = false;
  float progress = 0, advance = 0;  ///< Fractions of the clip: so far, and in the last step.
};

struct ClipMixer {
  /// How far the playlist's `once` has come. The first two are the indices of the tracks.
  enum class Once : std::uint8_t { kOnFirstTrack, kOnSecondTrack, kWaiting, kOver };

  std::array<ClipTrack, 2> tracks{};
  Once once = Once::kOver;
  float weight = 0, weight_change = 0;  ///< Of the second track.
  float lift = 0, lift_change = 0;

  /// Starts a playlist without a fade, as if it had begun `age` seconds ago.
  static ClipMixer started(const Playlist& playlist, const MixerInput& input, float age);

  /// Takes one step, and returns the cycles by which it advances the boid's phase.
  float step(const Playlist& playlist, const MixerInput& input);
};

}  // namespace volery
