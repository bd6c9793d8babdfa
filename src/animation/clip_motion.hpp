// What a clip's frames tell of its feet and wings.
#pragma once

#include <span>

#include "animation/clip_sampler.hpp"

namespace volery {

/// Lengths are the model's, and times are fractions of the clip.
struct ClipMotion {
  float floor = 0;   ///< The height of the ground that it stands on.
  float stride = 0;  ///< How far that ground passes under it, or 0 if it stays in place.
  /// When the left front foot is farthest ahead, and when the left wing is highest. Clips that are
  /// blended are aligned by these.
  float footfall = 0, upstroke = 0;
};

ClipMotion measure_motion(const ClipFrame& rest, std::span<const ClipFrame> frames);

}  // namespace volery
