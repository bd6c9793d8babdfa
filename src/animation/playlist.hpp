// The clips that a boid plays in one state, on foot or in the air.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace volery {

/// A clip that plays once stops here. With any clip's index added, it still isn't a whole number.
inline constexpr float kClipEnd = 0.9999F;

struct PlayedClip {
  std::uint8_t index = 0;  ///< In the rig.
  float rate = 0;          ///< Cycles a second, as it was authored.
  /// Whether it follows the boid's phase instead, and where in the clip a phase of 0 is.
  bool follows_phase = false;
  float phase_offset = 0;
  float stride = 0;  ///< The ground that one cycle covers, in the scene's units.
  float lift = 0;    ///< As in `LifeBuffers::clips`.
  /// It takes over from the clip before it between these speeds on foot, or efforts in the air.
  float blend_start = 0, blend_end = 0;

  bool operator==(const PlayedClip&) const = default;
};

struct Playlist {
  std::vector<PlayedClip> loops;  ///< If there are none, `once` holds its last frame.
  std::optional<PlayedClip> once;
  float fade = 0;  ///< Seconds.

  bool operator==(const Playlist&) const = default;
};

}  // namespace volery
